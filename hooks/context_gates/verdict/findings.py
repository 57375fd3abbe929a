"""What a gate reports."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeVar

from context_gates.text.errors import Unreadable
from context_gates.text.words import count

Severity = Literal["error", "warning", "note"]

UNREADABLE = "unreadable"

_T = TypeVar("_T")


class Finding(NamedTuple):
    code: str
    path: str
    message: str
    hint: str
    line: int | None = None
    column: int | None = None
    data: Mapping[str, object] = MappingProxyType({})
    #: What tells this finding from others with its code and path. Baselines store these, so
    #: they hold no line number or wording, and their form never changes.
    keys: tuple[str, ...] = ("",)
    #: For a total of several files, the folder under which a baseline files it, as `path` may vary.
    folder: str | None = None
    #: Other files that the finding is about, for a run that names files.
    related: tuple[str, ...] = ()
    #: Not part of the change, so not shown. It still uses up its place in the baseline.
    is_old: bool = False
    #: For an unreadable file, the code under which another gate may report the same fault.
    cause: str | None = None
    # The runner fills these in.
    gate: str = ""
    severity: Severity = "error"

    @property
    def size(self) -> int | None:
        actual = self.data.get("actual")
        return actual if isinstance(actual, int) else None


def over_cap(
    code: str, path: str, subject: str, actual: int, limit: int, unit: str, hint: str
) -> Finding:
    message = f"{subject} {count(actual, unit)}, {actual - limit:,} over the cap of {limit:,}"
    return Finding(code, path, message, hint, data={"actual": actual, "limit": limit})


def exceeds(actual: int, limit: int) -> bool:
    """A cap of 0 is off, and a size exactly at its cap passes."""
    return 0 < limit < actual


def unreadable(error: Unreadable) -> Finding:
    place = (error.line, error.column)
    return Finding(UNREADABLE, error.path, error.reason, error.hint, *place, cause=error.cause)


def each(subjects: Iterable[_T], check: Callable[[_T], Iterable[Finding]]) -> Iterator[Finding]:
    """Check every subject, so that one unreadable file does not stop the rest."""
    for subject in subjects:
        try:
            yield from check(subject)
        except Unreadable as error:
            yield unreadable(error)
