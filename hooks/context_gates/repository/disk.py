"""The only code that writes. It never writes through a link, nor over what was not read."""

import errno
import os
import shlex
import stat
from collections.abc import Iterable
from contextlib import suppress

from context_gates.repository.tree import Tree
from context_gates.repository.worktree import crosses_link
from context_gates.text import paths
from context_gates.text.errors import Unreadable


def read(tree: Tree, path: str) -> bytes | None:
    """What the disk holds at a path that is about to be written, or None if nothing."""
    # The tree knows links that core.symlinks=false has checked out as plain files.
    if crosses_link(tree.root, path) or any(map(tree.is_link, (path, *paths.ancestors(path)))):
        raise Unreadable(path, "it is a link, or lies behind one", "edit its target by hand")
    try:
        with open(paths.on_disk(tree.root, path), "rb") as file:
            return file.read()
    except FileNotFoundError:
        entry = tree.entries.get(path)
        if entry and entry.oid:
            raise Unreadable(path, "it is staged but not on the disk", "check it out") from None
        return None
    except OSError as error:
        raise Unreadable(path, str(error.strerror), "make it a readable file") from None


def write(tree: Tree, path: str, data: bytes, *, over: bytes | None) -> None:
    """Replace the file in one step, provided that it still holds `over`."""
    assert tree.repo and tree.repo.scratch, "a writer holds the lock"
    _expect(tree, path, over)
    target = paths.on_disk(tree.root, path)
    folder, name = os.path.split(target)
    try:
        os.makedirs(folder, exist_ok=True)
        try:
            _replace(target, data, tree.repo.scratch)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # Git's folder is on another device. If a kill leaves this file, the rerun takes it.
            _replace(target, data, os.path.join(folder, f".{name}.context-gates.tmp"))
    except OSError as error:
        reason = f"it could not be written: {error.strerror}"
        raise Unreadable(path, reason, "mend that and run this again") from None


def _replace(target: str, data: bytes, temporary: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(temporary)
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(temporary, target)
    finally:
        with suppress(OSError):
            os.remove(temporary)


def remove(tree: Tree, path: str, *, over: bytes) -> None:
    _expect(tree, path, over)
    native = paths.on_disk(tree.root, path)
    os.remove(native)
    with suppress(OSError):
        os.rmdir(os.path.dirname(native))  # if that left it empty


def _expect(tree: Tree, path: str, content: bytes | None) -> None:
    if read(tree, path) != content:
        raise Unreadable(path, "it changed while this ran", "run this again")


def git_add(tree: Tree, files: Iterable[str]) -> str:
    """The command that stages the files, from the working folder."""
    here = paths.from_disk(tree.root, os.curdir) or ""
    names = (paths.relative(path, here) for path in sorted(set(files)))
    # What cannot be printed cannot be pasted either, but a pathspec can stand for it.
    printed = ("".join(each if each.isprintable() else "*" for each in name) for name in names)
    flags = ["--sparse"] if tree.repo and tree.repo.is_sparse else []
    return shlex.join(
        ["git", "add", *flags, *(f"./{name}" if name[0] in "-:" else name for name in printed)]
    )
