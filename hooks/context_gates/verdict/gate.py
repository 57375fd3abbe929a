"""What a gate is, and what its check may look at."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from context_gates.repository.change import Change
from context_gates.repository.tree import Tree
from context_gates.settings.loading import OWN_FILE, NoOptions, Settings
from context_gates.text.globs import Matcher, matcher
from context_gates.verdict.findings import Finding, Severity

_T = TypeVar("_T")


class Run(NamedTuple):
    tree: Tree
    settings: Settings
    change: Change
    #: The files named, or None for everything.
    names: frozenset[str] | None
    #: Whether pre-commit or prek chose the names, rather than a person.
    under_runner: bool
    #: Lines for stderr: what was skipped, and why.
    remarks: list[str]
    #: Files that a gate had to pass over, so that their recorded findings are not known as mended.
    unjudged: set[str]
    built: dict[object, Any]
    excluded: Matcher = matcher(())
    #: Whether findings that are no part of the change are wanted too, as they are for a baseline.
    wants_old: bool = False

    def once(self, build: Callable[[Tree], _T]) -> _T:
        """`build(tree)`, made once for all the gates of a run."""
        if build not in self.built:
            self.built[build] = build(self.tree)
        found: _T = self.built[build]
        return found

    def is_named(self, path: str) -> bool:
        return self.names is None or path in self.names

    def triggers(self) -> frozenset[str]:
        """The files whose dependants must be checked too, though nobody named those."""
        diff = self.change.diff
        if self.under_runner:
            return diff.paths
        return (self.names or frozenset()).union(diff.before)

    def checks_everything(self) -> bool:
        return self.names is None or not self.triggers().isdisjoint(
            (OWN_FILE, self.settings.source)
        )


class Gate(NamedTuple):
    id: str
    summary: str
    codes: Mapping[str, Severity]
    check: Callable[[Run], Iterable[Finding]]
    example: str
    #: The record of its own settings table, and the shared tables that it reads.
    options: type = NoOptions
    shared: tuple[type, ...] = ()
    #: Its check chooses files by `names` and `excluded`. For the others, the runner narrows.
    picks_files: bool = False
    #: Without --strict, no fault of its own fails the run.
    is_advice: bool = False
    #: Mends findings on the disk, and returns them with hints that say what is left to do.
    fix: Callable[[Run, list[Finding]], list[Finding]] | None = None
