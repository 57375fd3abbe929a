"""SARIF 2.1.0, for code scanning."""

from collections.abc import Iterator, Sequence

from context_gates import __version__
from context_gates.text import paths
from context_gates.verdict.console import to_json
from context_gates.verdict.findings import Finding
from context_gates.verdict.formats import Origin, full_message

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render(findings: Sequence[Finding], origin: Origin) -> Iterator[str]:
    yield to_json(_sarif(findings, origin.prefix))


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
        "message": {"text": full_message(finding)},
        "locations": [{"physicalLocation": location}],
        "properties": {"gate": finding.gate, **finding.data},
    }
