"""Which folders are components, and which files describe them."""

from typing import NamedTuple

from context_gates.core import globs, paths
from context_gates.core.gate import Run
from context_gates.core.settings import Components
from context_gates.core.tree import Tree

SPEC = ".spec.json"
METADATA = ".metadata.json"
BARE_METADATA = "metadata.json"


class Component(NamedTuple):
    folder: str

    @property
    def name(self) -> str:
        return paths.name(self.folder)

    def path(self, pattern: str) -> str:
        return paths.child(self.folder, pattern.replace("{name}", self.name))

    @property
    def spec_path(self) -> str:
        return self.path("{name}" + SPEC)

    def documents(self, tree: Tree) -> list[str]:
        """Its spec and its metadata, as far as it has them."""
        places = (self.spec_path, self.path("{name}" + METADATA), self.path(BARE_METADATA))
        return [path for path in places if path in tree]


def is_spec(path: str) -> bool:
    return path.endswith(SPEC)


def is_metadata(path: str) -> bool:
    return path.endswith(METADATA) or paths.name(path) == BARE_METADATA


def find(tree: Tree, settings: Components) -> dict[str, Component]:
    """The components by folder."""
    if settings.dirs:
        folders = globs.select(settings.dirs, tree.folders - {""})
    else:
        folders = sorted(filter(None, map(_described_folder, tree.ending(SPEC, METADATA))))
    return {folder: Component(folder) for folder in folders}


def _described_folder(path: str) -> str | None:
    folder = paths.parent(path)
    name = paths.name(folder)
    return folder if paths.name(path) in (name + SPEC, name + METADATA) else None


def holder(components: dict[str, Component], path: str) -> Component | None:
    return next(filter(None, map(components.get, paths.ancestors(path))), None)


def every(run: Run) -> list[Component]:
    settings = run.settings[Components]
    folders = set(find(run.tree, settings))
    if not settings.dirs:
        # A folder stops looking like a component when it loses its spec, which must not go unseen.
        bereft = filter(None, map(_described_folder, run.change.diff.deleted))
        folders.update(folder for folder in bereft if folder in run.tree.folders)
    return [Component(folder) for folder in sorted(folders) if not run.excluded(folder)]


def touched(run: Run) -> list[Component]:
    """The components with a file that is named, or that the change deletes."""
    if run.names is None:
        return every(run)
    files = run.names | run.change.diff.deleted
    folders = {folder for path in files for folder in paths.ancestors(path)}
    return [component for component in every(run) if component.folder in folders]
