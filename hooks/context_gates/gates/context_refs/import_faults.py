"""Checks whether each `@path` in a file loads in the tools that read the file, and if not, why."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from context_gates.agents.broken_imports import Diagnosis, diagnose, get_typed_path
from context_gates.agents.grammars import PUNCTUATION, Grammar, Mention, spell_import
from context_gates.agents.imports import LoadedFile, LoadResult, list_unreadable_paths
from context_gates.agents.layout import CLAUDE_LOCAL, is_prose
from context_gates.agents.loading import Instructions
from context_gates.agents.tools import TOOL_NAMES, get_tool
from context_gates.agents.tools.claude_imports import CLAUDE_GRAMMAR
from context_gates.engine.findings import Finding
from context_gates.repository.change import Change
from context_gates.text import paths
from context_gates.text.errors import Unreadable
from context_gates.text.globs import Matcher

#: The limit for one file. Each mention costs a search for what may have been meant.
MAX_MENTIONS = 5_000

# Below, `@(?<!x@)` means an `@` with no x before it. It is much quicker than `(?<!x)@`.
_WORD_WITH_AT_SIGN = r"@(?<![\w@]@)[^\s@]"
_PATH_CHARACTER = r"""[^\s"'<>|`*]"""
#: An `@` that is not inside a word, and then a word with a dot or a slash in it: "(@docs/a.md)".
_LOOKS_LIKE_IMPORT = rf"@(?<![\w\\/@]@)(?P<path>{_PATH_CHARACTER}*[./]{_PATH_CHARACTER}+)"


class FileReading(NamedTuple):
    """A file as one tool reads it, by one path.

    An AGENTS.md that a GEMINI.md imports too has two readings. So has a file with a symlink to it.
    """

    file: LoadedFile
    #: All that the tool loads along with the file.
    load: LoadResult

    @property
    def grammar(self) -> Grammar:
        return self.load.grammar

    @property
    def tool_title(self) -> str:
        """The name of the tool whose rules for imports apply, such as "Claude Code"."""
        tools = [get_tool(name) for name in TOOL_NAMES]
        return next(tool.title for tool in tools if tool.grammar is self.grammar)


class _WorkingImport(NamedTuple):
    """An `@path` that loads a file in at least one tool."""

    mention: Mention
    imported_path: str
    #: The readings of the importing file in which it works.
    works_in: list[FileReading]


class _ImportProblem(NamedTuple):
    """What is wrong with one `@path` in the text."""

    code: str
    mention: Mention
    message: str
    hint: str


def group_readings_by_file(
    loads: list[LoadResult], is_excluded: Matcher
) -> Iterator[list[FileReading]]:
    """Yield a list for each loaded text file, with an item for each tool and path that loads it."""
    unreadable = list_unreadable_paths(loads)
    distinct: dict[tuple[str, Grammar], FileReading] = {}
    for load in loads:
        for file in load.files.values():
            if is_prose(file.real) and file.real not in unreadable and not is_excluded(file.real):
                distinct.setdefault((file.path, load.grammar), FileReading(file, load))

    readings_by_file = defaultdict(list)
    for reading in distinct.values():
        readings_by_file[reading.file.real].append(reading)
    for real, readings in readings_by_file.items():
        # Callers check relative paths by the first reading. One through a symlink goes first,
        # because it accepts paths from both the link's folder and the real file's.
        through_links = [reading for reading in readings if reading.file.path != real]
        direct = [reading for reading in readings if reading.file.path == real]
        yield [*through_links, *direct]


def check_imports(
    instructions: Instructions, change: Change, readings: list[FileReading]
) -> Iterator[Finding]:
    """Report the imports in one file that do not load, or do not load in every tool.

    `readings` has the file once for each tool and path that loads it.
    """
    # Leave out the tools that have no imports, such as Codex.
    readings = [reading for reading in readings if reading.grammar.max_depth > 0]
    if not readings:
        return
    file = readings[0].file
    text = instructions.read_text(file.real)
    if "@" not in text:
        return
    word_count = len(re.findall(_WORD_WITH_AT_SIGN, text))
    if word_count > MAX_MENTIONS:
        reason = (
            f"{word_count:,} words start with @, past the limit of {MAX_MENTIONS:,} for imports"
        )
        raise Unreadable(file.real, reason, "split the file, or add it to `exclude`")

    for code, mention, message, hint in _find_problems(instructions, change, readings):
        key = get_typed_path(mention)
        finding = instructions.new_finding(code, file, mention.offset, key, message, hint)
        # Text that moves to another folder spells the same target in another way.
        target = paths.join(paths.parent(file.real), key) or key
        yield finding._replace(contents={key: f"to {target}"})


def _find_problems(
    instructions: Instructions, change: Change, readings: list[FileReading]
) -> Iterator[_ImportProblem]:
    """Yield what is wrong with each `@path` in a file, from the top down."""
    reading = readings[0]
    # All three are keyed by the offset of the `@`.
    working = _find_working_imports(instructions, readings)
    seen_by_person = _find_apparent_imports(instructions, reading.file.real)
    seen_by_claude = {
        mention.offset: mention
        for mention in instructions.find_mentions(reading.file.real)
        if not mention.is_accidental
    }

    for offset in sorted({*working, *seen_by_claude, *seen_by_person}):
        if offset in working:
            problem = _check_working_import(working[offset], readings)
        elif offset in seen_by_claude:
            problem = _check_broken_import(instructions, change, reading, seen_by_claude[offset])
            if not problem:
                problem = _check_unloaded_import(instructions, reading, seen_by_claude[offset])
        else:
            problem = _check_unloaded_import(instructions, reading, seen_by_person[offset])
        if problem:
            yield problem


def _find_apparent_imports(instructions: Instructions, real: str) -> dict[int, Mention]:
    """Return, by offset, what a person takes for an import: `@path` outside code and comments."""
    document = instructions.parse_markdown(real)
    mentions = {}
    for match in re.finditer(_LOOKS_LIKE_IMPORT, document.text):
        offset = match.start()
        if not document.verbatim[offset]:
            mentions[offset] = Mention(match["path"], offset, match["path"].rstrip(PUNCTUATION))
    return mentions


def _find_working_imports(
    instructions: Instructions, readings: list[FileReading]
) -> dict[int, _WorkingImport]:
    """Return the imports of one file that load in at least one tool, by the offset of their `@`."""
    working = {}
    for reading in readings:
        for imported in instructions.list_imports(reading.file, reading.grammar):
            mention = imported.mention
            assert mention
            if mention.offset not in working:
                working[mention.offset] = _WorkingImport(mention, imported.path, works_in=[])
            working[mention.offset].works_in.append(reading)
    return working


def _check_working_import(
    working: _WorkingImport, all_readings: list[FileReading]
) -> _ImportProblem | None:
    """Return why an import that loads in one tool is fragile, or None if it is sound."""
    mention = working.mention
    tool = working.works_in[0].tool_title
    failing_tools = [
        reading.tool_title
        for reading in all_readings
        if reading not in working.works_in and reading.tool_title != tool
    ]
    written_path, _, _fragment = mention.written.partition("#")

    spelling = spell_import(mention.target)
    hint = f"write {spelling} with white space on both sides"
    if failing_tools:
        message = f"@{mention.written} loads in {tool}, but not in {failing_tools[0]}"
    elif mention.is_accidental:
        message = f"{tool} imports {working.imported_path} here, as the text is in a list item"
        hint = f"remove the @, or write {spelling} as plain text if the import is meant"
    elif written_path.endswith(tuple(PUNCTUATION)):
        message = (
            f"@{mention.written} loads, but not in older versions of {tool}, "
            "which keep the punctuation"
        )
    else:
        return None
    return _ImportProblem("fragile-ref", mention, message, hint)


def _check_broken_import(
    instructions: Instructions, change: Change, reading: FileReading, mention: Mention
) -> _ImportProblem | None:
    """Return the problem of an import that leads to no file in the project.

    Return None if the word is not meant as an import, as `@octocat` is not, or if it is in
    CLAUDE.local.md and points outside the project.
    """
    diagnosis = diagnose(instructions, change, reading.file, mention, reading.grammar)
    if not diagnosis:
        return None
    if not diagnosis.is_outside:
        message = f"@{mention.written} will not load: {diagnosis.cause}"
        return _ImportProblem("broken-import", mention, message, diagnosis.hint)
    if paths.name(reading.file.path) == CLAUDE_LOCAL:
        return None  # that file is for one machine anyway
    message = f"@{mention.written} may not load: {diagnosis.cause}"
    return _ImportProblem("outside-import", mention, message, diagnosis.hint)


def _check_unloaded_import(
    instructions: Instructions, reading: FileReading, mention: Mention
) -> _ImportProblem | None:
    """Return the problem of an `@path` whose file exists, but which the tool never loads."""
    path = mention.target
    if path.endswith("/"):  # Markdown cuts `@a/__init__.py` short at the underscores
        path = mention.written
    path = path.rstrip(PUNCTUATION)
    tree = instructions.tree
    targets = instructions.list_targets(reading.file, path)
    existing = next((target for target in targets if tree.real_file(target)), None)
    if existing is None or tree.real_file(existing) in reading.load:
        return None  # there is no such file, or it loads by another route

    diagnosis = _diagnose_unloaded_import(instructions, reading, mention, path)
    if not diagnosis:
        return None
    message = f"{existing} exists, but {reading.tool_title} never loads it: {diagnosis.cause}"
    return _ImportProblem("unloaded-import", mention, message, diagnosis.hint)


def _diagnose_unloaded_import(
    instructions: Instructions, reading: FileReading, mention: Mention, meant_path: str
) -> Diagnosis | None:
    """Explain why a tool does not load the existing file `meant_path` for an `@word`."""
    grammar = reading.grammar
    refusal = grammar.explain_refusal(meant_path)
    if refusal and grammar.explain_refusal(f"./{meant_path}"):  # another spelling would not help
        hint = "rename the file to .md or .txt, or name it in backticks, to be read on purpose"
        return Diagnosis(refusal, hint)
    if grammar is CLAUDE_GRAMMAR and mention.target != meant_path:
        cause = "Markdown takes the underscores for emphasis"
        return Diagnosis(cause, "name it in backticks instead")

    hint = f"write {spell_import(meant_path)} on a line of its own"
    if refusal:
        return Diagnosis(refusal, hint)
    seen_offsets = (seen.offset for seen in instructions.find_mentions(reading.file.real, grammar))
    if reading.file.is_linked_from_other_folder and mention.offset in seen_offsets:
        return None  # the tool looks in the wrong folder, which symlink_paths.py reports
    return Diagnosis("it sees no import in this place", hint)
