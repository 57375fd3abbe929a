"""The findings that a project has put off mending."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from context_gates.repository.tree import Tree
from context_gates.text.encoding import decode
from context_gates.text.errors import Fault, Unreadable
from context_gates.verdict.findings import UNREADABLE, Finding

FILE = ".context-gates-baseline.json"
VERSION = 1

_MAX_BYTES = 64 * 1024 * 1024
_MEND = "mend or restore it, or `git rm -f` it and run `context-gates baseline`"


class Identity(NamedTuple):
    path: str
    gate: str
    code: str
    key: str


class Debt(NamedTuple):
    """How often a finding may occur, and for a size how large it may be."""

    times: int = 1
    size: int | None = None


Baseline = Mapping[Identity, Debt]


def record(findings: Iterable[Finding]) -> Baseline:
    debts: dict[Identity, Debt] = {}
    for finding in filter(_can_be_recorded, findings):
        for identity in _identities(finding):
            debts[identity] = Debt(debts.get(identity, Debt(0)).times + 1, finding.size)
    return debts


def prune(recorded: Baseline, today: Baseline) -> Baseline:
    """What is still owed: never an entry, a count or a size beyond what was recorded."""
    return {key: _lesser(debt, today[key]) for key, debt in recorded.items() if key in today}


def _lesser(recorded: Debt, today: Debt) -> Debt:
    size = recorded.size
    if size is not None and today.size is not None:
        size = min(size, today.size)
    return Debt(min(recorded.times, today.times), size)


def subtract(findings: list[Finding], recorded: Baseline) -> list[Finding]:
    """The findings that the baseline does not cover, in the same order."""
    if not recorded:
        return findings
    used: Counter[Identity] = Counter()
    faults = {(identity.path, identity.code) for identity in recorded}
    left = {}
    for index, finding in sorted(enumerate(findings), key=lambda pair: not pair[1].is_old):
        if finding.code == UNREADABLE and (finding.path, finding.cause) in faults:
            continue  # it is known to be broken, and recorded as that
        identities = _identities(finding)
        used.update(identities)
        debts = [recorded.get(identity, Debt(0)) for identity in identities]
        allowed = debts[0].size
        too_many = any(used[key] > debt.times for key, debt in zip(identities, debts, strict=True))
        if too_many or not _can_be_recorded(finding):
            left[index] = finding
        elif allowed is not None and (finding.size or 0) > allowed:
            message = f"{finding.message} (the baseline allows {allowed:,})"
            left[index] = finding._replace(message=message)
    return [left[index] for index in sorted(left)]


def _identities(finding: Finding) -> list[Identity]:
    path = finding.path if finding.folder is None else f"{finding.folder or '.'}/"
    return [Identity(path, finding.gate, finding.code, key) for key in finding.keys]


def _can_be_recorded(finding: Finding) -> bool:
    """A note is no debt, and a file that was not judged must not pass in silence."""
    return finding.severity != "note" and finding.code != UNREADABLE


def dump(baseline: Baseline) -> bytes:
    """One finding a line, so that a diff shows which were added and which were paid."""
    import json

    lines = []
    for identity, debt in sorted(baseline.items()):
        entry: dict[str, object] = {k: v for k, v in identity._asdict().items() if v}
        if debt.times > 1:
            entry["count"] = debt.times
        if debt.size is not None:
            entry["size"] = debt.size
        lines.append(f"\n    {json.dumps(entry)}")
    return f'{{\n  "version": {VERSION},\n  "findings": [{",".join(lines)}\n  ]\n}}\n'.encode()


def load(tree: Tree) -> Baseline:
    try:
        return parse(tree.read(FILE, _MAX_BYTES)) if FILE in tree else {}
    except Unreadable as error:
        raise Fault(str(error)) from None


def parse(data: bytes) -> Baseline:
    from context_gates.text import jsonfile

    try:
        document = jsonfile.parse(FILE, decode(FILE, data)).value
    except Unreadable as error:
        raise Unreadable(FILE, error.reason, _MEND, error.line, error.column) from None
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise Fault(f"{FILE} has version {version}; upgrade context-gates to read it")
    entries = document.get("findings") if version == VERSION else None
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise Fault(f"{FILE} is not a baseline; {_MEND}")
    return {
        Identity(e["path"], e["gate"], e["code"], e.get("key", "")): Debt(
            e.get("count", 1), e.get("size")
        )
        for e in entries
    }


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(name), str) for name in ("path", "gate", "code"))
        and isinstance(entry.get("key", ""), str)
        and all(type(entry.get(name, 0)) is int for name in ("count", "size"))
    )
