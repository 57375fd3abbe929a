"""One entry of a log: a top-level list item, or a dated heading with all that is under it."""

import re
from datetime import date
from typing import NamedTuple

from context_gates.memory import dates
from context_gates.memory.dates import Written

_MARKER = r"\s*(?:[-*+]|\d+[.)])\s*"
_TAG = r"(?a)\[\s*([^\s\[\]\u00b7|]+?)\s*[\u00b7\ufffd|-]\s*(\d{4}-\d\d-\d\d)\s*\]"
_MISTYPED_TAG = r"\A[\[(]?[^\])]{0,100}\d ?[\])]"
_DEADLINE = r"(?i)\b(?:by|until|before|due|deadline|eta)\W*$"
# A tag or a date is sought this far into a line.
_REACH = 300


class Tag(NamedTuple):
    slug: str
    day: date


class Entry(NamedTuple):
    """It is whole lines. Offsets are in bytes, so that it can move byte for byte."""

    start: int
    end: int
    line: int
    source: bytes
    #: What it says, whatever its bullet, wrapping and line ends. Stray bytes stay distinct.
    words: str
    tag: Tag | None
    date: Written | None
    #: Of a dated heading. A list item has none, and the level 0.
    title: str = ""
    level: int = 0

    @property
    def text(self) -> str:
        """Its words, for a message."""
        return _legible(self.words)

    @property
    def has_stray_bytes(self) -> bool:
        return self.text != self.words

    @property
    def ascii(self) -> str:
        """What stays the same when a file with stray bytes is saved again, as UTF-8."""
        return re.sub(r"[^!-~]", "", self.words)

    @property
    def body(self) -> str:
        """Its words without the tag or the heading."""
        if self.level:
            return self.words.partition(self.title)[2].strip(" #=-")
        if self.tag:
            return self.words.partition("]")[2].strip()
        return re.sub(_MISTYPED_TAG, "", self.words).strip()


def item(data: bytes, start: int, end: int, line: int) -> Entry:
    source = data[start:end]
    words = re.sub(rf"\A{_MARKER}", "", _words(source))
    tag = _tag(words)
    day = tag and Written(str(tag.day), tag.day.year, tag.day.month, tag.day.day)
    return Entry(start, end, line, source, words, tag, day)


def dated_heading(data: bytes, start: int, end: int, line: int, level: int) -> Entry | None:
    source = data[start:end]
    title = _words(source.splitlines()[0]).strip("# ")
    day = dates.first(title[:_REACH])
    if day and not re.search(_DEADLINE, title.partition(day.text)[0]):
        words = _words(source).lstrip("# ")
        return Entry(start, end, line, source, words, _tag(title), day, title, level)
    return None


def _words(source: bytes) -> str:
    return " ".join(source.decode(errors="surrogateescape").split())


def _legible(words: str) -> str:
    return words.encode(errors="surrogateescape").decode(errors="replace")


def _tag(words: str) -> Tag | None:
    found = re.match(_TAG, _legible(words[:_REACH]))
    try:
        return Tag(found[1], date.fromisoformat(found[2])) if found else None
    except ValueError:
        return None
