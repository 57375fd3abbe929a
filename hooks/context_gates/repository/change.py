"""The change under judgement: the tree against HEAD, or against a merge base."""

import os
from functools import cached_property

from context_gates.repository.git import Entry, Repository
from context_gates.repository.tree import Tree

_BASE_VARIABLES = ("CONTEXT_GATES_BASE", "PRE_COMMIT_FROM_REF")


class Diff:
    """How the tree differs from one commit."""

    def __init__(self, repo: Repository, tree: Tree, commit: str) -> None:
        self._repo = repo
        self._commit = commit
        old: dict[str, Entry | None] = {found.path: found.old for found in repo.diff(commit)}
        if tree.is_disk:
            staged = repo.staged()
            for path in repo.edited() | (tree.entries.keys() - staged.keys()):
                old.setdefault(path, staged.get(path))
        #: Every path that is added, modified or deleted.
        self.paths = frozenset(old)
        #: The modified and deleted files as the commit has them.
        self.before = Tree(repo.root, {path: was for path, was in old.items() if was}, repo)
        self.deleted = frozenset(path for path in self.before if path not in tree)

    def origin(self, path: str) -> str | None:
        """The name that a changed file has in `before`, or None if the file is new."""
        return path if path in self.before else self._renames.get(path)

    @cached_property
    def _renames(self) -> dict[str, str]:
        found = self._repo.diff(self._commit, renames=True) if self.deleted else ()
        return {each.path: each.old_path for each in found if each.old_path in self.deleted}


class Change:
    """Git is asked only when a gate wants to know, but a bad base is refused at once."""

    def __init__(self, repo: Repository, tree: Tree, base: str | None = None) -> None:
        self._repo = repo
        self._tree = tree
        ref = base or next(filter(None, map(os.environ.get, _BASE_VARIABLES)), None)
        self.base = repo.merge_base(ref) if ref else None

    @cached_property
    def diff(self) -> Diff:
        commit = self.base or self._repo.head or self._repo.empty_tree
        return Diff(self._repo, self._tree, commit)

    @cached_property
    def sides(self) -> list[Diff]:
        """`diff`, and one more for each branch being merged. Only what all sides lack is new."""
        others = [] if self.base else self._repo.merging()
        return [self.diff, *(Diff(self._repo, self._tree, commit) for commit in others)]
