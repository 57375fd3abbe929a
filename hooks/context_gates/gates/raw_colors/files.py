"""Chooses the files that raw-colors scans, and reads them and their tokens."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from context_gates.engine.project import MARKED_GENERATED, Guess, Project
from context_gates.gates.raw_colors.options import Options
from context_gates.gates.raw_colors.quick_search import POSSIBLE_COLOR
from context_gates.text import limits
from context_gates.text.errors import Inactive, TooLarge, Unreadable
from context_gates.tokens import scopes
from context_gates.tokens.scan import languages

if TYPE_CHECKING:
    from context_gates.tokens.catalog import Catalog

#: The comments at the start of a file.
_HEADER = r"(?s)(?:\s*(?:/\*.*?\*/|<!--.*?-->|//[^\n]*))+"
_MAX_HEADER_CHARACTERS = 2_000
#: What a generator writes in those comments.
#: A comment about generated things, such as avatars, is not enough.
_GENERATED_NOTICE = r"""(?imx)
    @generated\b | \bdo\ not\ (?:edit|modify)\b
    | (?: ^\W* | \b(?:file|code)\ (?:is|was|has\ been)\ )
      (?:auto(?:matically)?[-\ ]?)? generated
      (?: \W*$ | \ (?:by|from|with|on|file|automatically)\b )
"""

IS_MINIFIED = Guess("it looks minified", "format it; `exclude` in the settings stops this line")
SAYS_GENERATED = Guess(
    "its first comment says that it is generated",
    "remove that comment; `exclude` in the settings stops this line",
)
_IN_TEST_FOLDER = Guess(
    "its folder's name suggests tests or stories", "set `include-tests` in [raw-colors]"
)


def list_files_to_scan(project: Project) -> list[str]:
    """List those of the hook's paths that are source files and have tokens to use.

    Raise `Inactive` if the project has no tokens, or if a token file is missing.
    """
    token_files = _find_token_files(project)
    return [path for path in project.paths if _should_scan(project, path, token_files)]


def _find_token_files(project: Project) -> set[str]:
    """Return the paths of all token files. Raise `Inactive` if some or all cannot be found."""
    try:
        all_scopes = scopes.all_scopes(project)
    except Unreadable as error:
        raise Inactive(str(error)) from None

    token_files = set()
    for scope in all_scopes:
        if scope.missing_file:
            raise Inactive(f"{scope.missing_file.reason}; {scope.missing_file.hint}")
        for path in scope.files:
            token_files.add(project.tree.real_file_or_self(path))
    return token_files


def _should_scan(project: Project, path: str, token_files: set[str]) -> bool:
    """Return whether the path is a source file in which colours should be tokens.

    Token files are not, nor are files with a name like `a.min.css`, or files to which no tokens
    apply. Tests and stories count only with the `include-tests` setting.
    """
    if not languages.is_source(path) or not project.tree.is_file(path):
        return False
    if path in token_files or languages.has_minified_name(path):
        return False
    if languages.is_test_or_story(path) and not project.settings.at(path)[Options].include_tests:
        return False
    return scopes.scope_at(project, path) is not None


def _note_skipped_changes(project: Project) -> None:
    """Tell the user which changed files are skipped for their folder's name or a git attribute.

    A file that has no colour is not worth a line.
    """
    for path in project.change.diff.paths:
        if path not in project.paths or not languages.is_source(path):
            continue
        reason = _guess_reason_to_skip(project, path)
        if reason is None or scopes.scope_at(project, path) is None:
            continue
        if POSSIBLE_COLOR.search(languages.read_or_empty(project.tree, path)):
            project.skip([path], reason)


def _guess_reason_to_skip(project: Project, path: str) -> Guess | None:
    """Return why a file is not scanned, if its own name does not make that plain."""
    if languages.has_minified_name(path) or languages.has_test_name(path):
        return None
    if project.tree.is_generated(path):
        return MARKED_GENERATED
    if languages.is_test_or_story(path) and not project.settings.at(path)[Options].include_tests:
        return _IN_TEST_FOLDER
    return None


def select_files_within_limits(project: Project) -> Iterator[str]:
    """Yield the source files that are worth scanning for this change.

    A file with too much new text is skipped, and the user is told. If there is a base branch, files
    that this branch does not change are left out, unless `whole-file` is set. Nothing is yielded if
    the project's tokens cannot be found.
    """
    try:
        sources = list_files_to_scan(project)
    except Inactive:
        return  # `check` reports it
    _note_skipped_changes(project)

    only_changed_files = project.change.base and not project.settings[Options].whole_file
    for path in sources:
        if only_changed_files and path not in project.change.diff.paths:
            continue
        size = _count_bytes_to_scan(project, path)
        if size > limits.NEW_TEXT_BYTES:
            limit_kib = limits.NEW_TEXT_BYTES // 1024
            project.skip([path], f"{size:,} bytes to scan, over the limit of {limit_kib} KiB")
        else:
            yield path


def reports_only_new_colors(project: Project, path: str) -> bool:
    """Return whether only the literals that the change adds to this file are reported.

    That is so for a changed file, unless `whole-file` is set. An unchanged file is reported whole,
    so that a run on all files shows everything.
    """
    if project.settings[Options].whole_file:
        return False
    return path in project.change.diff.paths


def _count_bytes_to_scan(project: Project, path: str) -> int:
    """Return how many bytes of a file count towards the limit on new text.

    A file that is within the limit counts with its size, and is not read. A larger one counts:
    - as 0 if it is generated or has no colour, or if it is unreadable, which `check` reports;
    - with its size if it is too large to read, or if all its literals are to be reported;
    - otherwise with the size of the lines that the change adds.
    """
    try:
        size = project.tree.size(path)
        if size <= limits.NEW_TEXT_BYTES:
            return size
        text = read_text_to_scan(project, path)
    except TooLarge:
        return project.tree.size(path)
    except Unreadable:
        return 0  # `check` reports it
    if not text:
        return 0
    if not reports_only_new_colors(project, path):
        return size

    # A merge has one old text for each parent. Go by the one that is most like the new text.
    new_bytes_by_parent = []
    for parent in project.change.sides:
        old_text = languages.read_or_empty(parent.before, parent.origin(path))
        new_bytes_by_parent.append(_count_new_bytes(text, old_text))
    return min(new_bytes_by_parent)


def _count_new_bytes(text: str, old_text: str) -> int:
    """Return the size of the lines that the old text lacks. Moved or indented lines are not new."""
    unmatched_old_lines = Counter(line.strip() for line in old_text.split("\n"))
    size = 0
    for line in text.splitlines(keepends=True):
        content = line.strip()
        if unmatched_old_lines[content] > 0:
            unmatched_old_lines[content] -= 1
        else:
            size += len(line.encode())
    return size


def read_text_to_scan(project: Project, path: str) -> str:
    """Return the text in which to look for colours. Raise `Unreadable` if it cannot be read.

    A file that git marks as generated, or that plainly has no colour, has nothing to scan: "".
    """
    if project.tree.is_generated(path):
        return ""
    text = languages.read(project.tree, path)
    if not POSSIBLE_COLOR.search(text):
        return ""
    return text


def says_it_is_generated(text: str) -> bool:
    """Return whether the comments at the start of a file say that a tool writes it."""
    header = re.match(_HEADER, text[:_MAX_HEADER_CHARACTERS])
    return header is not None and re.search(_GENERATED_NOTICE, header[0]) is not None


def load_catalog(project: Project, path: str) -> "Catalog":
    """Return the tokens that a file from `list_files_to_scan` can use."""
    scope = scopes.scope_at(project, path)
    assert scope  # `list_files_to_scan` lists only files that are in a scope
    return scopes.load_catalog(project, scope)
