"""How old the entries of a log are."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import accumulate, pairwise

from context_gates.memory import dates
from context_gates.memory.dates import Written
from context_gates.memory.entries import Entry
from context_gates.memory.parsing import Parsed
from context_gates.text.errors import Unreadable

_MEND = "write the dates as YYYY-MM-DD"


def oldest_first(path: str, entries: list[Entry], *files: Parsed) -> dict[Entry, datetime]:
    """The entries in order of age. An undated one is as old as the younger of its neighbours.

    `files` are the one that has the entries, then the log's other file.
    """
    day_first = _is_day_first(path, entries, files)
    own = [_moment(path, entry, day_first) for entry in entries]

    def carry(last: datetime, moment: datetime) -> datetime:
        return last if moment == datetime.min else moment

    above = accumulate(own, carry)
    below = reversed(list(accumulate(reversed(own), carry)))
    ages = list(zip(entries, map(max, above, below), strict=True))
    known = (moment for moment in own if moment != datetime.min)
    is_newest_first = sum((a > b) - (a < b) for a, b in pairwise(known)) > 0
    return dict(sorted(ages[::-1] if is_newest_first else ages, key=lambda age: age[1]))


def _moment(path: str, entry: Entry, day_first: bool) -> datetime:
    if entry.date is None:
        return datetime.min
    try:
        return entry.date.moment(day_first=day_first)
    except ValueError:
        raise Unreadable(
            path, f"{entry.date.text} is no date", "correct it", entry.line, 1
        ) from None


def _is_day_first(path: str, entries: list[Entry], files: Iterable[Parsed]) -> bool:
    """A number over 12 decides: in a heading, else anywhere in the file, else in the other file."""
    unclear = {e.date: e.line for e in entries if e.date and e.date.may_swap}

    def evidence() -> Iterator[Iterable[Written]]:
        yield unclear
        yield from (dates.numeric(file.data.decode(errors="replace")) for file in files)

    if all(date.month == date.day for date in unclear):
        return False
    example = next(date for date in unclear if date.month != date.day)
    reason = f"nothing tells whether {example.text} has the day or the month first"
    for found in evidence():
        by_order = {d.month > 12: d.text for d in found if (d.month > 12) != (d.day > 12)}
        if len(by_order) == 1:
            return next(iter(by_order))
        if by_order:
            reason = f"{by_order[True]} has the day first, but {by_order[False]} the month"
            break
    raise Unreadable(path, reason, _MEND, unclear[example], 1)
