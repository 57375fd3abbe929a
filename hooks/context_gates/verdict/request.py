"""What a command line asks for."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from context_gates.repository.git import Repository
from context_gates.repository.tree import Tree
from context_gates.settings import records
from context_gates.settings.loading import Exclude, Settings
from context_gates.text import paths
from context_gates.text.errors import UsageError
from context_gates.text.words import listing

#: A flag that stands for a key of the settings: the key's record, its field, and the value.
Override = tuple[type, records.Field, object]


class Request(NamedTuple):
    names: Sequence[str] = ()
    format: str = "text"
    strict: bool = False
    base: str | None = None
    worktree: bool = False
    no_baseline: bool = False
    fix: bool = False
    overrides: Sequence[Override] = ()
    under_runner: bool = False
    settings_from_disk: bool = False


def apply_overrides(request: Request, settings: Settings, tree: Tree) -> None:
    for record, field, given in request.overrides:
        if records.project_path in field.tidy and isinstance(given, str):
            from_here = paths.from_disk(tree.root, given)  # as the shell completes it
            given = from_here if tree.file(from_here) else given
        try:
            value = records.convert(field, given, field.flag.name)
        except ValueError as error:
            raise UsageError(str(error)) from None
        settings.put(settings[record]._replace(**{field.attribute: value}))
    settings.exclude(settings[Exclude].exclude)


def named_files(
    request: Request, repo: Repository, tree: Tree, remarks: list[str]
) -> frozenset[str]:
    """The project paths that the names stand for. A folder stands for its files."""
    names: set[str] = set()
    absent = {}
    is_at_root = os.path.samefile(os.curdir, repo.root)
    for argument in request.names:
        path = argument if is_at_root and argument in tree else paths.from_disk(repo.root, argument)
        if path is None:
            raise UsageError(f"{argument} is outside the project at {repo.root}")
        if path in tree:
            names.update((path, tree.followed(path)))
        elif path in tree.folders:
            names.update(tree.under(path))
        else:
            absent[path] = argument
    # `pre-commit run --all-files` also names `git add -N` entries, which have no content yet.
    intended = absent.keys() & set(repo.tracked() if absent else ())
    for path in sorted(absent.keys() - intended):
        if tree.is_disk:
            raise UsageError(f"{absent[path]} does not exist, or git ignores it")
        raise UsageError(f"{absent[path]} is not in the index; `git add` it, or use --worktree")
    if intended:
        remarks.append(f"no content to judge in {listing(sorted(intended), most=5)}")
    return frozenset(names)
