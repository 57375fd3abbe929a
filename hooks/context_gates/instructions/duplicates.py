"""Lines that stand in two files that load together."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from context_gates.instructions import rules
from context_gates.instructions.layout import AGENTS, is_markdown
from context_gates.instructions.loading import Instructions
from context_gates.text import paths
from context_gates.text.errors import Unreadable

MIN_CHARACTERS = 40

_LINE = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(\S[^\r\n]*)", re.MULTILINE)
_NOT_PROSE = re.compile(r"(?<!\S)@\S+|<[^<>]*>|^\[[^\]^]+\]: \S+$")
_MIN_LETTERS = 20


class Line(NamedTuple):
    path: str
    offset: int
    text: str


def copies(model: Instructions, excluded: Callable[[str], bool]) -> Iterator[tuple[Line, Line]]:
    """Each copy with its original, which is the one higher up, or else the one in AGENTS.md."""
    files_by_folder = _files_by_folder(model, excluded)
    if sum(map(len, files_by_folder.values())) < 2:
        return
    originals: dict[str, dict[str, Line]] = {}
    reported: set[Line] = set()
    for folder, files in sorted(files_by_folder.items()):
        own = originals[folder] = {}
        above = [each for each in reversed([*paths.ancestors(folder)]) if each in originals]
        for real in sorted(files, key=lambda real: paths.name(real) != AGENTS):
            if any(real in files_by_folder[each] for each in above):
                continue
            for line in _substantial_lines(model, real):
                inherited = (originals[each].get(line.text) for each in above)
                original = next(filter(None, inherited), None) or own.setdefault(line.text, line)
                if original.path != real and line not in reported:
                    reported.add(line)
                    yield line, original


def _files_by_folder(
    model: Instructions, excluded: Callable[[str], bool]
) -> dict[str, dict[str, None]]:
    """The real files that start to apply at each folder."""
    loads = [(folder, model.pair(folder)) for folder in model.folders(excluded)]
    for rule in model.layout.rules:
        if not excluded(rule):
            # Two rules with `paths:` need not load together, so each gets a folder of its own.
            folder = rules.home(model, rule)
            is_conditional = bool(rules.globs_of(model, rule))
            place = paths.child(folder, rule.replace("/", "\0")) if is_conditional else folder
            loads.append((place, model.load([rule])))
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for folder, load in loads:
        wanted = (file.real for file in load if is_markdown(file.path) and not excluded(file.real))
        found[folder].update(dict.fromkeys(wanted))
    return found


def _substantial_lines(model: Instructions, real: str) -> Iterator[Line]:
    with suppress(Unreadable):  # the gate reports those with their loads
        document = model.document(real)
        skipped = document.coverage([*document.non_prose, *document.headings])
        for found in _LINE.finditer(document.text):
            text = " ".join(found[1].split())
            if len(text) >= MIN_CHARACTERS and not skipped[found.start(1)] and _is_prose(text):
                yield Line(real, found.start(1), text)


def _is_prose(text: str) -> bool:
    """Table rules, imports, link definitions and bare tags are not."""
    return sum(map(str.isalpha, _NOT_PROSE.sub("", text))) >= _MIN_LETTERS
