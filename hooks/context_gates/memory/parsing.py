"""The headings and list items of a log file, and which of them are its entries."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from context_gates.memory import entries
from context_gates.memory.config import Log
from context_gates.memory.entries import Entry
from context_gates.text import markdown
from context_gates.text.encoding import decode_narrow, utf8_mark
from context_gates.text.errors import Unreadable

_NON_ASCII_AS_X = bytes(byte if byte < 0x80 else ord("x") for byte in range(256))
_CONTENTS_LINE = r"[*_]*\[(?:[^][]|\[[^][]*\])*\]\(#[^)]*\)[*_]*(?: (?:[-*+]|\d+\.) \[.*)?"
_TEMPLATE = r"(?i)\W*(?:\w+ )?(?:template|format|example)s?(?: for .*)?\W*"
_TITLE_DATE = r"(?i)\b(?:updated|as of|since|created)\b"


class Heading(NamedTuple):
    """It reaches up to the next heading of its level or a higher one."""

    start: int
    end: int
    line: int
    level: int
    title: str
    #: Text with `---` right below. Markdown calls that a heading, but its writer meant a rule.
    is_accidental: bool


_Block = TypeVar("_Block", Entry, Heading)


class Parsed:
    """A file, or the part of it that is under one heading."""

    def __init__(
        self, data: bytes, items: list[Entry], dated: list[Entry], headings: list[Heading]
    ) -> None:
        self.data = data
        self.items = items
        self.dated = dated
        self.headings = headings

    @property
    def pieces(self) -> list[Entry]:
        """All that could be an entry, in a log of either kind."""
        return [*self.items, *self.dated]

    def under(self, title: str) -> "Parsed | None":
        """What is under the headings with this title, or None if there is no such heading."""
        wanted = _plain(title)
        if not wanted:
            return self
        spans = _outermost(each for each in self.headings if _plain(each.title) == wanted)

        def inner(blocks: list[_Block]) -> list[_Block]:
            return [block for span in spans for block in within(span, blocks)]

        part = Parsed(self.data, inner(self.items), inner(self.dated), inner(self.headings))
        return part if spans else None

    @cached_property
    def sections(self) -> list[Entry]:
        """The dated headings that are not the title, nor a part of something else."""
        found = _outermost(self.dated[1:] if self._has_dated_title() else self.dated)
        if not found:
            return []
        usual_level = Counter(each.level for each in found).most_common(1)[0][0]
        parts: set[Entry] = set()
        for heading in self.headings[1:]:
            inner = within(heading, found)
            is_sample = len(inner) == 1 and re.fullmatch(_TEMPLATE, heading.title)
            if is_sample or heading.level >= usual_level:
                parts.update(inner)
        return [each for each in found if each not in parts]

    @cached_property
    def entries(self) -> list[Entry]:
        """List items, unless dated headings outnumber tags. Tags may be grouped under dates."""
        tagged = [item for item in self.items if item.tag]
        untagged = [each for each in self.sections if each.body and not within(each, tagged)]
        if not self.sections or (tagged and len(tagged) >= len(untagged)):
            return [item for item in self.items if not re.fullmatch(_CONTENTS_LINE, item.words)]
        return _outermost(sorted([*self.sections, *tagged]))

    def _has_dated_title(self) -> bool:
        tops = [heading.start for heading in self.headings if heading.level == 1]
        if not self.dated or not tops == [self.dated[0].start] == [self.headings[0].start]:
            return False
        return len(self.dated) > 1 or bool(re.search(_TITLE_DATE, self.dated[0].title))


def within(outer: Entry | Heading, blocks: Sequence[_Block]) -> Sequence[_Block]:
    start = attrgetter("start")
    return blocks[
        bisect_left(blocks, outer.start + 1, key=start) : bisect_left(blocks, outer.end, key=start)
    ]


def section(log: Log, hot: Parsed) -> Parsed:
    """The part of the hot file that holds the entries."""
    if part := hot.under(log.section):
        return part
    reason = f'there is no heading "{log.section}", so the entries cannot be found'
    raise Unreadable(log.hot, reason, "restore the heading, or correct `section` in the settings")


def footer(data: bytes) -> bytes:
    """The link definitions and comments that end a file. They belong to no section."""
    start = end = len(data)
    while end := _without_space(data, end):
        is_comment = data.endswith(b"-->", 0, end)
        line = data.rfind(b"\n", 0, data.rfind(b"<!--", 0, end) + 1 if is_comment else end) + 1
        if not re.compile(rb"<!--|\[[^]^\n]+\]: |---+\s*$").match(data, line, end):
            break
        start, end = start if data.startswith(b"---", line) else line, line
    return data[start:]


def _without_space(data: bytes, end: int) -> int:
    while data[end - 1 : end].isspace():
        end -= 1
    return end


def parse(path: str, data: bytes) -> Parsed:
    decode_narrow(path, data)  # refuses UTF-16 and binary files
    items, headings = [], []
    for level, start, end, line in _blocks(data):
        if level:
            title, *rest = data[start:end].decode(errors="replace").splitlines()
            is_accidental = bool(rest) and rest[-1].strip() == "---"
            headings.append(Heading(start, len(data), line, level, title, is_accidental))
        else:
            items.append(entries.item(data, start, end, line))
    meant = _with_ends(heading for heading in headings if not heading.is_accidental)
    dated = (entries.dated_heading(data, h.start, h.end, h.line, h.level) for h in meant)
    return Parsed(data, items, list(filter(None, dated)), _with_ends(headings))


def _blocks(data: bytes) -> Iterator[tuple[int, int, int, int]]:
    """The level, start, end and line of each top-level heading, and as level 0 of each item."""
    import pyromark

    top = len(utf8_mark(data))
    # In ASCII, offsets in the text are offsets in the file, whatever its encoding.
    text = re.sub(r"\r(?!\n)", "\n", data[top:].translate(_NON_ASCII_AS_X).decode())
    frontmatter = markdown.FRONTMATTER.match(text)
    skipped = frontmatter.end() if frontmatter else 0
    depth, line, counted = 0, 1 + text.count("\n", 0, skipped), top + skipped
    text = "\n" * counted + text[skipped:]
    for event, where in pyromark.events_with_range(text):
        kind, tag, detail = markdown.unpack(event)
        depth += (kind == "Start") - (kind == "End")
        if kind == "Start" and (tag, depth) in (("Heading", 1), ("Item", 2)):
            start, end = _whole_lines(text, where["start"], where["end"])
            line += text.count("\n", counted, start)
            counted = start
            yield int(detail["level"][1]) if tag == "Heading" else 0, start, end, line


def _whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """From the start of a block's first line to the end of its last line that is not blank."""
    source = text[start:end]
    first = start + len(source) - len(source.lstrip())
    last = start + len(source.rstrip())
    return text.rfind("\n", 0, first) + 1, text.find("\n", last) + 1 or len(text)


def _with_ends(headings: Iterable[Heading]) -> list[Heading]:
    done: list[Heading] = []
    unended: list[int] = []
    for heading in headings:
        while unended and done[unended[-1]].level >= heading.level:
            index = unended.pop()
            done[index] = done[index]._replace(end=heading.start)
        unended.append(len(done))
        done.append(heading._replace(title=heading.title.strip("# \t")))
    return done


def _outermost(blocks: Iterable[_Block]) -> list[_Block]:
    found: list[_Block] = []
    for block in blocks:
        if not found or found[-1].end <= block.start:
            found.append(block)
    return found


def _plain(title: str) -> str:
    return " ".join(title.strip("#*_ \t\r").casefold().split())
