"""The entries of a log. All offsets are in bytes, so that entries can move byte for byte."""

import re
from datetime import date
from typing import NamedTuple

from context_gates.memory.config import Log
from context_gates.text import markdown
from context_gates.text.encoding import decode, decode_narrow, utf8_mark
from context_gates.text.errors import Unreadable

_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s*")
_TAG = re.compile(
    r"\[\s*([^\s\[\]\u00b7|]+?)\s*[\u00b7\ufffd|-]\s*(\d{4}-\d\d-\d\d)\s*\]", re.ASCII
)
_LONE_CR = re.compile(r"\r(?!\n)")
_NON_ASCII_AS_X = bytes(byte if byte < 0x80 else ord("x") for byte in range(256))


class Tag(NamedTuple):
    slug: str
    day: date


class Entry(NamedTuple):
    """A top-level list item, in whole lines, with its continuation lines and sub-items."""

    start: int
    end: int
    line: int
    #: What it says, whatever its bullet, wrapping and line ends.
    text: str
    tag: Tag | None

    @property
    def body(self) -> str:
        return self.text.partition("]")[2].strip() if self.tag else self.text


class Heading(NamedTuple):
    start: int
    level: str
    title: str


class Parsed(NamedTuple):
    data: bytes
    entries: list[Entry]
    headings: list[Heading]

    def section(self, title: str) -> list[Entry] | None:
        """The entries under a heading and its subheadings, or None if there is no such heading."""
        wanted = _plain_title(title)
        if not wanted:
            return self.entries
        spans: list[range] = []
        for index, heading in enumerate(self.headings):
            if heading.title == wanted:
                later = (h.start for h in self.headings[index + 1 :] if h.level <= heading.level)
                spans.append(range(heading.start, next(later, len(self.data))))
        return [e for e in self.entries if any(e.start in s for s in spans)] if spans else None


def no_section(log: Log) -> Unreadable:
    reason = f'there is no heading "{log.section}", so the entries cannot be found'
    return Unreadable(log.hot, reason, "restore the heading, or correct `section` in the settings")


def parse(path: str, data: bytes) -> Parsed:
    import pyromark

    decode_narrow(path, data)  # refuses UTF-16 and binary files
    parsed = Parsed(data, [], [])
    top = len(utf8_mark(data))
    # In ASCII, offsets in the text are offsets in the file, whatever its encoding.
    text = _LONE_CR.sub("\n", data[top:].translate(_NON_ASCII_AS_X).decode())
    frontmatter = markdown.FRONTMATTER.match(text)
    skipped = frontmatter.end() if frontmatter else 0
    depth, line, counted = 0, 1 + text.count("\n", 0, skipped), top + skipped
    text = "\n" * counted + text[skipped:]
    for event, where in pyromark.events_with_range(text):
        kind, tag, detail = markdown.unpack(event)
        depth += (kind == "Start") - (kind == "End")
        if (kind, tag, depth) == ("Start", "Heading", 1):
            title = decode(path, data[where["start"] : where["end"]]).partition("\n")[0]
            parsed.headings.append(Heading(where["start"], detail["level"], _plain_title(title)))
        elif (kind, tag, depth) == ("Start", "Item", 2):
            start, end = _whole_lines(text, where["start"], where["end"])
            line += text.count("\n", counted, start)
            counted = start
            parsed.entries.append(_entry(decode(path, data[start:end]), start, end, line))
    return parsed


def _whole_lines(text: str, start: int, end: int) -> tuple[int, int]:
    """From the start of an item's first line to the end of its last line that is not blank."""
    source = text[start:end]
    first = start + len(source) - len(source.lstrip())
    last = start + len(source.rstrip())
    return text.rfind("\n", 0, first) + 1, text.find("\n", last) + 1 or len(text)


def _entry(source: str, start: int, end: int, line: int) -> Entry:
    marker = _MARKER.match(source)
    text = " ".join(source[marker.end() if marker else 0 :].split())
    return Entry(start, end, line, text, _tag(text))


def _tag(text: str) -> Tag | None:
    found = _TAG.match(text[:300])
    try:
        return Tag(found[1], date.fromisoformat(found[2])) if found else None
    except ValueError:
        return None


def _plain_title(title: str) -> str:
    return " ".join(title.strip("#*_ \t\r").casefold().split())
