"""Which colour literals a change really adds, as against those that it only moves."""

from collections import Counter
from typing import TypeVar

from context_gates.text.lines import Lines
from context_gates.tokens.scan.literals import Literal

#: A literal together with the text of its line, white space aside.
Placed = tuple[str, str]

_T = TypeVar("_T")


def new_bytes(text: str, old: str) -> int:
    """The size of the lines that the old text does not have."""
    spare = Counter(line.strip() for line in old.split("\n"))
    lines = text.splitlines(keepends=True)
    return sum(len(line.encode()) for line in lines if not _take(spare, line.strip()))


def unmatched(found: list[Literal], text: str, old: list[Literal], old_text: str) -> list[Literal]:
    """The literals beyond the old text's count of each. Unchanged lines claim theirs first."""
    places = Counter(_placed(old, old_text))
    spare = Counter(literal.key for literal in old)
    edited = []
    for literal, place in zip(found, _placed(found, text), strict=True):
        if _take(places, place):
            spare[literal.key] -= 1
        else:
            edited.append(literal)
    return [literal for literal in edited if not _take(spare, literal.key)]


def _placed(found: list[Literal], text: str) -> list[Placed]:
    lines = Lines(text)
    return [(each.key, "".join("".join(lines.around(each.offset)).split())) for each in found]


def _take(counts: Counter[_T], key: _T) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
