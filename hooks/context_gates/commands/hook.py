"""Runs one gate, as the console script that has its id."""

import argparse
import os
import sys
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

from context_gates import gates
from context_gates.commands import arguments
from context_gates.core import console, output, runner
from context_gates.core.errors import Inactive, UsageError
from context_gates.core.gate import Gate
from context_gates.core.git import Repository


def main(gate_id: str, argv: Sequence[str] | None = None) -> int:
    return arguments.guarded(
        gate_id, partial(_run, gate_id, sys.argv[1:] if argv is None else argv)
    )


def _run(gate_id: str, argv: Sequence[str]) -> int:
    gate = gates.load(gate_id)
    parser = arguments.Parser(gate.id, gate.summary, gate.example)
    parser.add_judging_flags()
    flags = arguments.settings_flags([gate])
    parser.add_settings_flags(flags)
    if gate.fix:
        parser.add_argument("--fix", action="store_true", help="write what is missing")
    args = parser.parse_with_names(argv)
    try:
        return _judge(gate, flags, args)
    except Exception as error:
        is_excused = gate.is_advice or isinstance(error, Inactive)
        if args.strict or not is_excused or isinstance(error, UsageError):
            raise
        console.warn(gate.id, f"skipped: {arguments.describe(error)}")
        console.out(output.render([], args.format))
        return 0


def _judge(gate: Gate, flags: list[arguments.SettingFlag], args: argparse.Namespace) -> int:
    request = arguments.request(args, under_runner=bool(os.environ.get("PRE_COMMIT")))
    with Repository() as repo:
        run = runner.start(repo, request, gates.TABLES)
        arguments.apply_flags(run, flags, args)
        found = runner.run_gate(gate, run)
        findings = runner.to_report(
            found, run, strict=args.strict, use_baseline=not args.no_baseline
        )
        run.remarks.extend(runner.unstaged_remarks(repo, run))
        if gate.fix and args.fix:
            findings = gate.fix(run, findings)
    console.out(output.render(findings, args.format, repo.prefix))
    for remark in run.remarks:
        console.warn(gate.id, remark)
    return int(any(finding.severity == "error" for finding in findings))


#: The entry points that pyproject.toml names.
scripts = SimpleNamespace(**{each.replace("-", "_"): partial(main, each) for each in gates.IDS})
