"""Findings in the format that was asked for. Only that format's module is imported."""

from collections.abc import Sequence
from importlib import import_module

from context_gates.verdict import formats
from context_gates.verdict.findings import Finding

FORMATS = ("text", "json", "github", "sarif")


def render(findings: Sequence[Finding], form: str, prefix: str = "") -> list[str]:
    module = import_module(f"{formats.__name__}.{form}")
    return list(module.render(findings, formats.Origin(prefix)))
