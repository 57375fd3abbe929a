"""Findings as text, JSON, GitHub annotations or SARIF."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from context_gates import __version__
from context_gates.text import paths
from context_gates.text.words import listing
from context_gates.verdict.console import paint, printable, to_json, wants_color
from context_gates.verdict.findings import Finding

FORMATS = ("text", "json", "github", "sarif")
SHOWN_LITERALS = 5

_JSON_FIELDS = ("gate", "code", "severity", "path", "line", "column", "message", "hint")
_SEVERITY_COLORS = {"error": "red", "warning": "yellow", "note": "cyan"}
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(findings: Sequence[Finding], form: str, prefix: str = "") -> list[str]:
    """`prefix` leads from the repository's top to the project, since CI names files from there."""
    if form == "text":
        return list(_text(findings, wants_color()))
    if form == "github":
        return [_annotation(finding, prefix) for finding in findings]
    return [to_json(_sarif(findings, prefix) if form == "sarif" else _json(findings))]


def _text(findings: Sequence[Finding], color: bool) -> Iterator[str]:
    for path, group in groupby(findings, key=lambda finding: finding.path):
        shown, hidden = _fold_literals(list(group))
        for finding in shown:
            place = f"{path}:{finding.line}:{finding.column}" if finding.line else path
            yield (
                f"{paint(printable(place), 'bold', color)}: "
                f"{paint(finding.severity, _SEVERITY_COLORS[finding.severity], color)}: "
                f"{printable(finding.message)} [{finding.code}]"
            )
            if finding.hint:
                yield f"  {paint('hint:', 'dim', color)} {printable(finding.hint)}"
        if hidden:
            yield printable(f"{path}: +{hidden} more (--format json lists them all)")


def _fold_literals(findings: list[Finding]) -> tuple[list[Finding], int]:
    """Keep the first few distinct literals of a file, once each, and count the others."""
    shown = [finding for finding in findings if "literal" not in finding.data]
    repeats: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        if "literal" in finding.data:
            repeats.setdefault(finding.keys, []).append(finding)
    for first, *others in list(repeats.values())[:SHOWN_LITERALS]:
        places = listing([f"{other.line}:{other.column}" for other in others], most=5)
        shown.append(
            first._replace(message=f"{first.message}, also at {places}") if others else first
        )
    shown.sort(key=lambda finding: (finding.line or 0, finding.column or 0))
    return shown, max(len(repeats) - SHOWN_LITERALS, 0)


def _json(findings: Sequence[Finding]) -> dict[str, object]:
    listed = [
        {field: getattr(finding, field) for field in _JSON_FIELDS}
        | {"data": dict(finding.data), "new": finding.new}
        for finding in findings
    ]
    return {"version": 1, "findings": listed}


def _annotation(finding: Finding, prefix: str) -> str:
    properties = {
        "file": prefix + finding.path,
        "line": finding.line,
        "col": finding.column,
        "title": f"{finding.gate} [{finding.code}]",
    }
    listed = ",".join(
        f"{name}={_percent_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    level = "notice" if finding.severity == "note" else finding.severity
    return f"::{level} {listed}::{_percent_escape(_full_message(finding))}"


def _percent_escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _full_message(finding: Finding) -> str:
    return "\n".join(printable(part) for part in (finding.message, finding.hint) if part)


def _sarif(findings: Sequence[Finding], prefix: str) -> dict[str, object]:
    rules = [{"id": code} for code in sorted({finding.code for finding in findings})]
    run = {
        "tool": {"driver": {"name": "context-gates", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, prefix) for finding in findings],
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding, prefix: str) -> dict[str, object]:
    from urllib.parse import quote

    location = {
        "artifactLocation": {"uri": quote(paths.to_git(prefix + finding.path))},
        # Code scanning shows no result that lacks a region, so a whole file is its first line.
        "region": {"startLine": finding.line or 1, "startColumn": finding.column or 1},
    }
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": _full_message(finding)},
        "locations": [{"physicalLocation": location}],
        "properties": {"gate": finding.gate, **finding.data},
    }
