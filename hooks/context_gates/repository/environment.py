"""The environment in which git finds the same repository from any folder."""

import os
from contextlib import suppress

_PLACES = ("GIT_DIR", "GIT_WORK_TREE")


def environment(folder: str) -> dict[str, str]:
    """Most is inherited, because `git commit -a` hands over its index in GIT_INDEX_FILE."""
    kept = {key: value for key, value in os.environ.items() if not key.endswith("_PATHSPECS")}
    kept |= {key: os.path.abspath(kept[key]) for key in _PLACES if kept.get(key)}
    # A hook in a linked worktree gets GIT_DIR alone, which makes git take any folder for the top.
    if kept.get("GIT_DIR") and (top := _work_tree_of(kept["GIT_DIR"], folder)):
        kept.setdefault("GIT_WORK_TREE", top)
    return {**kept, "GIT_FLUSH": "1", "GIT_OPTIONAL_LOCKS": "0"}


def _work_tree_of(git_dir: str, folder: str) -> str | None:
    """The folder, at or above this one, whose `.git` is or names `git_dir`."""
    marker = os.path.join(folder, ".git")
    with suppress(OSError):
        if os.path.isfile(marker):
            with open(marker, "rb") as file:
                named = os.fsdecode(file.read()).removeprefix("gitdir: ").rstrip("\r\n")
            marker = os.path.join(folder, named)
        if os.path.samefile(marker, git_dir):
            return folder
    parent = os.path.dirname(folder)
    return _work_tree_of(git_dir, parent) if parent != folder else None
