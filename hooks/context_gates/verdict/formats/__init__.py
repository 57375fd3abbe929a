"""One module for each `--format`. Each has `render(findings, origin)`, which gives safe lines."""

from typing import NamedTuple

from context_gates.verdict.console import printable
from context_gates.verdict.findings import Finding


class Origin(NamedTuple):
    """What a format may need to know besides the findings."""

    #: Leads from the repository's top to the project, since CI names files from there.
    prefix: str = ""


def full_message(finding: Finding) -> str:
    return "\n".join(printable(part) for part in (finding.message, finding.hint) if part)
