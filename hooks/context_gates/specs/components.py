"""Which folders are components, and which files describe them."""

from collections import defaultdict
from typing import NamedTuple

from context_gates.repository.tree import Tree
from context_gates.specs.config import Components
from context_gates.text import globs, paths
from context_gates.verdict.gate import Run

SPEC = ".spec.json"
METADATA = ".metadata.json"
BARE_METADATA = "metadata.json"


class Component(NamedTuple):
    folder: str
    #: Its spec and its metadata, as far as it has them.
    documents: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return paths.name(self.folder)

    def path(self, pattern: str) -> str:
        return paths.child(self.folder, pattern.replace("{name}", self.name))

    @property
    def spec_path(self) -> str:
        return self.documents[0] if self.documents else self.path("{name}" + SPEC)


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
    beside = defaultdict(list)
    for path in tree.ending(SPEC, BARE_METADATA):
        beside[paths.parent(path)].append(path)
    return {folder: Component(folder, _documents(folder, beside[folder])) for folder in folders}


def _documents(folder: str, files: list[str]) -> tuple[str, ...]:
    """Those named after the folder, or else the only one of each kind. Others describe parts."""
    found = []
    is_described = any(map(_described_folder, files))
    for of_kind in ([*filter(is_spec, files)], [*filter(is_metadata, files)]):
        own = [p for p in of_kind if _described_folder(p) or paths.name(p) == BARE_METADATA]
        found += own or (of_kind if len(of_kind) == 1 and not is_described else [])
    return tuple(found)


def _described_folder(path: str) -> str | None:
    folder = paths.parent(path)
    name = paths.name(folder)
    return folder if paths.name(path) in (name + SPEC, name + METADATA) else None


def holder(components: dict[str, Component], path: str) -> Component | None:
    return next(filter(None, map(components.get, paths.ancestors(path))), None)


def every(run: Run) -> list[Component]:
    settings = run.settings[Components]
    found = find(run.tree, settings)
    if not settings.dirs:
        # A folder stops looking like a component when it loses its spec, which must not go unseen.
        bereft = filter(None, map(_described_folder, run.change.diff.deleted))
        found = {**{f: Component(f) for f in bereft if f in run.tree.folders}, **found}
    return [found[folder] for folder in sorted(found) if not run.excluded(folder)]


def touched(run: Run) -> list[Component]:
    """The components with a file that is named, or that the change deletes."""
    if run.names is None:
        return every(run)
    files = run.names | run.change.diff.deleted
    folders = {folder for path in files for folder in paths.ancestors(path)}
    return [component for component in every(run) if component.folder in folders]
