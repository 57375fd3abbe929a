"""The one way from what checks yield to what is reported.

exclude -> directives -> severity -> newness -> baseline -> --strict
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from context_gates.repository.change import Diff
from context_gates.settings.model import Policy
from context_gates.text.errors import Inactive, Unreadable
from context_gates.text.words import listing
from context_gates.verdict import baseline, directives, newness, scope
from context_gates.verdict.directives import Directive
from context_gates.verdict.findings import (
    BASELINE_GREW,
    COMMON_CODES,
    UNREADABLE,
    Finding,
    distinct,
    unreadable,
)
from context_gates.verdict.gate import Gate, Run
from context_gates.verdict.request import Request


class Outcome(NamedTuple):
    """What one gate's check came to."""

    gate: Gate
    run: Run
    yielded: list[Finding]
    #: The files that it read and that may hold a directive.
    commented: set[str]
    #: Whether it, or a gate before it, has read a file that the change touches.
    saw_change: bool


class Verdict(NamedTuple):
    findings: list[Finding]
    #: How many findings are old debt, and left out as that.
    left_out: int
    #: Why each gate that does not apply to the project does not.
    inactive: dict[str, Inactive]


def judge(gates: Sequence[Gate], run: Run, request: Request) -> Verdict:
    outcomes, inactive = run_checks(gates, run)
    standing = apply_settings(outcomes, request)
    found = distinct(f for o in outcomes for f in _placed(standing[o.gate.id], o, request))
    owed = found if request.no_baseline else _beyond_baseline(found, run)
    shown = [_final(f, request) for f in distinct(owed) if _is_shown(f, run, request)]
    run.remarks.extend(_unseen_gaps(outcomes, found, shown, run))
    return Verdict(shown, len(found) - len(shown), inactive)


def run_checks(gates: Sequence[Gate], run: Run) -> tuple[list[Outcome], dict[str, Inactive]]:
    outcomes, inactive = [], {}
    commented: set[str] = set()
    # The gates for the whole project share what they read, so those go first and share a record.
    for gate in sorted(gates, key=lambda gate: gate.picks_files):
        try:
            outcomes.append(_check(gate, run, set() if gate.picks_files else commented))
        except Inactive as reason:
            inactive[gate.id] = reason
    return outcomes, inactive


def _check(gate: Gate, run: Run, commented: set[str]) -> Outcome:
    def on_read(path: str, data: bytes) -> None:
        if directives.MARK.encode() in data:
            commented.add(path)

    own = scope.of(gate, run)
    run.tree.on_read = on_read
    yielded: list[Finding] = []
    try:
        yielded.extend(gate.check(own))
    except Unreadable as error:
        yielded.append(unreadable(error)._replace(unjudged=("the other files",)))
    finally:
        run.tree.on_read = lambda path, data: None
    has_news = bool(yielded or commented)
    saw_change = has_news and not run.change.diff.paths.isdisjoint(run.tree.judged)
    return Outcome(gate, own, distinct(yielded), commented, saw_change)


def apply_settings(outcomes: list[Outcome], request: Request) -> dict[str, list[Finding]]:
    """By gate, the findings that stand after excludes, directives and severity."""
    used: set[Directive] = set()
    kept = [list(_not_excused(outcome, used)) for outcome in outcomes]
    standing = {}
    for outcome, found in zip(outcomes, kept, strict=True):
        gate, run = outcome.gate, outcome.run
        found += _unused(outcome, used)
        wanted = (f for f in found if gate.picks_files or scope.is_about_names(f, run))
        rated = (_rated(f._replace(gate=gate.id), gate, run, request) for f in wanted)
        standing[gate.id] = list(filter(None, rated))
    return standing


def _directives(run: Run, path: str) -> list[Directive]:
    return run.shared((Directive, path), lambda: directives.read(run.tree, path))


def _not_excused(outcome: Outcome, used: set[Directive]) -> Iterator[Finding]:
    run = outcome.run
    by_path = defaultdict(list)
    for finding in outcome.yielded:
        by_path[finding.path].append(finding)
    for path in (path for path in by_path if not run.excluded(path)):
        by_line = defaultdict(list)
        for directive in _directives(run, run.tree.followed(path)):
            by_line[directive.line].append(directive)
        for finding in by_path[path]:
            near = (
                each for line in (None, finding.line, finding.last_line) for each in by_line[line]
            )
            excusing = [each for each in near if each.excuses(finding)]
            used.update(excusing)
            yield from () if excusing else [finding]


def _unused(outcome: Outcome, used: set[Directive]) -> Iterator[Finding]:
    """A gate speaks only of its own codes, and of those that no gate has."""
    gate, run = outcome.gate, outcome.run
    registry = run.settings.registry
    for path in sorted(outcome.commented - run.unjudged):
        for each in _directives(run, path) if run.is_named(path) and not run.excluded(path) else ():
            if each.must_be_used and each not in used:
                is_ours = each.code in gate.codes or each.code in COMMON_CODES
                if is_ours or each.code not in registry.codes():
                    yield directives.unused(each, registry)


def _rated(finding: Finding, gate: Gate, run: Run, request: Request) -> Finding | None:
    level = None
    if finding.code != UNREADABLE:
        level = run.settings.at(finding.path).level(gate.id, finding.code)
    if level is None:
        level = (gate.codes.get(finding.code) or COMMON_CODES[finding.code]).severity
        if level == "error" and (gate.is_advice or not scope.is_chosen(gate, run, request)):
            level = "warning"
    return None if level == "off" else finding._replace(severity=level)


def _placed(found: list[Finding], outcome: Outcome, request: Request) -> list[Finding]:
    """The findings, each with whether it is new."""
    change = outcome.run.change
    if not found or not change.exists:
        return found
    old: set[int] = set()
    for side in change.sides:
        if len(old) < len(found):
            old |= _were_there(found, outcome, side, request)
    return [finding._replace(new=index not in old) for index, finding in enumerate(found)]


def _were_there(found: list[Finding], outcome: Outcome, side: Diff, request: Request) -> set[int]:
    gate, run = outcome.gate, outcome.run
    is_unaffected = side is run.change.diff and side.only_edits and not outcome.saw_change
    if is_unaffected and not gate.picks_files:  # it read nothing that differs
        return set(range(len(found)))
    before: list[Finding] = []
    for earlier in scope.earlier_runs(run, side, found):
        outcomes, inactive = run_checks([gate], earlier)
        if not inactive:
            before = apply_settings(outcomes, request)[gate.id]
            break

    def is_about_change(finding: Finding) -> bool:
        """A note or an unreadable file speaks of the files as they are, not of one fault."""
        code = gate.codes.get(finding.code)
        is_general = code.severity == "note" if code else finding.code == UNREADABLE
        return is_general and not side.paths.isdisjoint((finding.path, *finding.related))

    matched = newness.were_there(found, run.tree, before, side)
    return {index for index in matched if not is_about_change(found[index])}


def _beyond_baseline(found: list[Finding], run: Run) -> Iterator[Finding]:
    recorded = baseline.load(run.tree)
    if found and (moved := baseline.renamed(recorded, run.change.diff)):
        mend = "run `context-gates baseline --prune`, and commit the result"
        run.remarks.append(f"the baseline has the old name of {listing(moved, most=3)}; {mend}")
    for finding in baseline.subtract(found, recorded, run.change):
        if finding.code != BASELINE_GREW:
            yield finding
        elif (level := run.settings.at(*finding.related).level("", BASELINE_GREW)) != "off":
            yield finding._replace(severity=level or finding.severity)


def _is_shown(finding: Finding, run: Run, request: Request) -> bool:
    if finding.is_implied or finding.new is not False:
        return not finding.is_implied
    if finding.only_if_new or run.settings[Policy].only_new:
        return False
    # On a commit, a warning is on the screen once: when it is new.
    is_terse = request.under_runner and request.format == "text" and not request.strict
    return not (is_terse and finding.severity == "warning" and finding.code != UNREADABLE)


def _final(finding: Finding, request: Request) -> Finding:
    is_raised = request.strict and finding.severity == "warning" and finding.code != BASELINE_GREW
    return finding._replace(severity="error") if is_raised else finding


def _unseen_gaps(
    outcomes: list[Outcome], found: list[Finding], shown: list[Finding], run: Run
) -> Iterable[str]:
    """What could not be judged must be said, also where the finding that says why is not shown."""
    seen = {(finding.path, finding.cause or finding.code) for finding in shown}
    gaps = [(f, f.unjudged) for outcome in outcomes for f in outcome.yielded if f.unjudged]
    gaps += [(f, (f.path,)) for f in found if f.code == UNREADABLE and not f.cause]
    for finding, files in gaps:
        if (finding.path, finding.cause or finding.code) not in seen:
            yield f"not judged: {listing(files, most=5)} ({finding.path}: {finding.message})"
