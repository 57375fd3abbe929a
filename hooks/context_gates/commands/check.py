"""`context-gates check`: every gate in one process."""

from collections import Counter
from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.boundary import PROGRAM
from context_gates.repository.git import Repository
from context_gates.text.words import count, listing
from context_gates.verdict import console, output, runner

EXAMPLE = "context-gates check --base origin/main --format github"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    every_gate = [gates.load(gate_id) for gate_id in gates.IDS]
    request = parser.parse_request(every_gate, argv)
    with Repository() as repo:
        run = runner.start(repo, request, gates.TABLES)
        found, inactive = runner.run_gates(every_gate, run)
        findings = runner.to_report(found, run, request)
        run.remarks.extend(runner.unstaged_remarks(repo, run))

    # A note on every component would bury the faults, so notes go only to programs.
    for_programs = request.format in ("json", "sarif")
    shown = [finding for finding in findings if for_programs or finding.severity != "note"]
    console.out(output.render(shown, request.format, repo.prefix))
    for remark in run.remarks:
        console.warn(PROGRAM, remark)
    totals = Counter(finding.severity for finding in findings)
    summary = (
        f"{count(totals['error'], 'error')} and {count(totals['warning'], 'warning')} "
        f"from {count(len(every_gate) - len(inactive), 'gate')}"
    )
    skipped = (
        f"; skipped {listing(list(inactive))}: {next(iter(inactive.values()))}" if inactive else ""
    )
    console.warn(PROGRAM, summary + skipped)
    return int(totals["error"] > 0)
