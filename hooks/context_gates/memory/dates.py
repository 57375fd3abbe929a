"""Dates as people write them."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|(?:oct|nov|dec)(?:ober|ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# In the last two, `either` is the month or the day, and `day` the other one.
_FORMS = (
    rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"{_YEAR} ?[\u5e74\ub144] ?(?P<month>\d\d?) ?[\u6708\uc6d4] ?(?P<day>\d\d?)[\u65e5\uc77c]?",
    rf"{_MONTH} +{_DAY},? +{_YEAR}",
    rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
    rf"(?P<either>\d\d?)(?P<mark>[-/.])(?P<day>\d\d?)(?P=mark){_YEAR}",
    r"(?P<either>\d\d?)/(?P<day>\d\d?)/(?P<year>\d\d)",
)
_CLOCK = r"(?:[ ,T]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::\d\d)? ?(?P<half>[ap]m)?)?"


class Written(NamedTuple):
    """It need not be a day that exists."""

    text: str
    year: int
    month: int
    day: int
    hour: int = 0
    minute: int = 0
    #: As in 3/4/2025, `month` and `day` may be the other way round.
    may_swap: bool = False

    def moment(self, *, day_first: bool) -> datetime:
        """Raises ValueError if there is no such day."""
        month, day = (self.month, self.day)[:: -1 if day_first and self.may_swap else 1]
        return datetime(self.year, month, day, self.hour, self.minute)


def first(text: str) -> Written | None:
    if not any(map(str.isdigit, text)):  # most logs never need the forms compiled
        return None
    found = filter(None, (form.search(text) for form in _forms()))
    earliest = min(found, key=re.Match.start, default=None)
    return _written(earliest) if earliest else None


def numeric(text: str) -> Iterator[Written]:
    """The dates that do not say which is the day."""
    forms = (form for form in _forms() if "either" in form.groupindex)
    return (_written(found) for form in forms for found in form.finditer(text))


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?ai)(?<!\d)(?<!\d\.){form}(?!\d){_CLOCK}") for form in _FORMS]


def _written(found: re.Match[str]) -> Written:
    may_swap = "either" in found.re.groupindex
    month = found["either" if may_swap else "month"].lower()
    hour = int(found["hour"] or 0)
    if half := found["half"]:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    return Written(
        found[0].strip(),
        int(f"20{found['year']}"[-4:]),
        int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1,
        int(found["day"]),
        hour,
        int(found["minute"] or 0),
        may_swap,
    )
