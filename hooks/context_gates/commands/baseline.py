"""`context-gates baseline`: record today's findings, or drop those that were mended."""

from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.boundary import PROGRAM
from context_gates.core import baseline, console, disk, output, runner, settings
from context_gates.core.findings import UNREADABLE
from context_gates.core.git import Repository
from context_gates.core.request import Request
from context_gates.core.words import count

EXAMPLE = "context-gates baseline --prune"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    every_gate = [gates.load(gate_id) for gate_id in gates.IDS]
    parser.add_argument("--prune", action="store_true", help="drop what was mended; never add")
    parser.add_worktree()
    parser.add_setting_flags(every_gate)
    args = parser.parse_args(argv)
    overrides = arguments.overrides(every_gate, args)
    with Repository() as repo:
        # The settings that `init` has just written will be staged together with the baseline.
        request = Request(worktree=args.worktree, overrides=overrides, settings_from_disk=True)
        run = runner.start(repo, request, gates.TABLES)
        found, inactive = runner.run_gates(every_gate, run._replace(wants_old=True))
        remarks = [*run.remarks, *runner.unstaged_remarks(repo, run, also_untracked=False)]

    stored = disk.read(run.tree, baseline.FILE)
    recorded = {} if stored is None else baseline.parse(stored)
    unjudged = [finding for finding in found if finding.code == UNREADABLE]
    debts = baseline.record(found)
    if args.prune:
        # A gate that could not look has not shown that anything was mended.
        blind = {*inactive, *(finding.gate for finding in unjudged)}
        kept = {identity: debt for identity, debt in recorded.items() if identity.gate in blind}
        debts = {**baseline.prune(recorded, debts), **kept}

    console.out(output.render(unjudged, "text"))
    if unjudged:
        remarks.append("an unreadable file cannot be recorded: mend it, or add it to `exclude`")
    for remark in remarks:
        console.warn(PROGRAM, remark)
    if args.prune and stored is None:
        console.say(f"There is no {baseline.FILE} to prune.")
        return 0
    disk.write(run.tree, baseline.FILE, baseline.dump(debts), over=stored)
    was = f" (it held {_total(recorded):,})" if stored is not None else ""
    console.say(f"{baseline.FILE} holds {count(_total(debts), 'finding')}{was}.")
    own = [settings.OWN_FILE] if run.settings.source == settings.OWN_FILE else []
    console.say(f"Next: {disk.git_add(run.tree, [baseline.FILE, *own])}")
    return 0


def _total(debts: baseline.Baseline) -> int:
    return sum(debt.times for debt in debts.values())
