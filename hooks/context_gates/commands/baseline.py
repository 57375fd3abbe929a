"""`context-gates baseline`: record today's findings, or drop those that were mended."""

from collections.abc import Iterator, Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.boundary import PROGRAM
from context_gates.repository import disk
from context_gates.repository.change import Diff
from context_gates.repository.git import PROJECT_MARKERS, Repository
from context_gates.settings import loading
from context_gates.text.words import count, listing
from context_gates.verdict import baseline, console, output, policy, session
from context_gates.verdict.findings import UNREADABLE, distinct
from context_gates.verdict.gate import Run
from context_gates.verdict.request import Request

EXAMPLE = "context-gates baseline --prune"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    every_gate = gates.every()
    parser.add_argument("--prune", action="store_true", help="drop what was mended; never add")
    parser.add_worktree()
    parser.add_setting_flags(every_gate)
    args = parser.parse_args(argv)
    given = arguments.given_flags(every_gate, args)
    with Repository() as repo:
        # The settings that `init` has just written will be staged together with the baseline.
        request = Request(worktree=args.worktree, flags=given, settings_from_disk=True, writes=True)
        run = session.start(repo, request, gates.REGISTRY)._replace(is_census=True)
        outcomes, inactive = policy.run_checks(every_gate, run)
        found = [f for each in policy.apply_settings(outcomes, request).values() for f in each]
        remarks = [*run.remarks, *_left_out(repo, run)]
        to_stage = [baseline.FILE, *_unstaged_settings(repo, run)]

        stored = disk.read(run.tree, baseline.FILE)
        recorded = {} if stored is None else baseline.parse(stored)
        debts = baseline.record(found)
        unrecordable = [
            f for f in baseline.subtract(found, debts, run.change) if f.code == UNREADABLE
        ]
        if args.prune:
            # A gate that could not look has not shown that anything was mended.
            blind = {*inactive, *(finding.gate for finding in unrecordable)}
            unjudged = {*run.unjudged, *(f.path for f in found if f.code == UNREADABLE)}
            kept = {k: d for k, d in recorded.items() if k.gate in blind or k.path in unjudged}
            # A rename may be staged, or may have been committed since the baseline was.
            diffs = [run.change.diff, Diff(run.tree, repo.last_change(baseline.FILE))]
            debts = {**baseline.prune(recorded, found, diffs), **kept}

    console.out(output.render(distinct(unrecordable), "text"))
    if unrecordable:
        remarks.append("an unreadable file cannot be recorded: mend it, or add it to `exclude`")
    for remark in remarks:
        console.warn(PROGRAM, remark)
    if args.prune and stored is None:
        console.say(f"There is no {baseline.FILE} to prune.")
        return 0
    disk.write(run.tree, baseline.FILE, baseline.dump(debts), over=stored)
    was = f" (it held {_total(recorded):,})" if stored is not None else ""
    console.say(f"{baseline.FILE} holds {count(_total(debts), 'finding')}{was}.")
    console.say(f"Next: {disk.git_add(run.tree, to_stage)}")
    return 0


def _left_out(repo: Repository, run: Run) -> Iterator[str]:
    yield from session.unstaged_remarks(repo, run, also_untracked=False)
    ours = (baseline.FILE, *run.settings.files, *PROJECT_MARKERS)
    listed = () if run.tree.is_disk else repo.tracked_and_untracked()
    if untracked := [path for path, _ in listed if path not in run.tree and path not in ours]:
        yield f"{listing(untracked, most=3)}: not staged, so not recorded"


def _unstaged_settings(repo: Repository, run: Run) -> list[str]:
    """A pyproject.toml is not ours to stage without need."""
    files, shared = run.settings.files, loading.PYPROJECT
    is_staged = shared in files and shared in run.tree and shared not in repo.edited([shared])
    return [path for path in files if not (path == shared and is_staged)]


def _total(debts: baseline.Baseline) -> int:
    return sum(debt.times for debt in debts.values())
