"""`context-gates report`: what does the agent load, and what does it cost?"""

from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.boundary import PROGRAM
from context_gates.commands.report import draw, measure, table
from context_gates.instructions.tools import TOOLS
from context_gates.repository.git import Repository
from context_gates.repository.tree import committed_tree
from context_gates.text import paths
from context_gates.text.errors import UsageError
from context_gates.verdict import console, session
from context_gates.verdict.request import Request

EXAMPLE = "context-gates report --for packages/api/src/index.ts --tool codex"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    add = parser.add_argument
    add("--for", dest="target", metavar="PATH", help="only what loads for work on this path")
    add("--tool", choices=TOOLS, default="claude")
    add("--format", choices=("text", "markdown", "json"), default="text")
    add("--base", metavar="REF", help="compare with the merge base with REF")
    parser.add_worktree()
    args = parser.parse_args(argv)
    with Repository() as repo:
        run = session.start(repo, Request(worktree=args.worktree, base=args.base), gates.REGISTRY)
        target = args.target and paths.from_disk(repo.root, args.target)
        if args.target and target is None:
            raise UsageError(f"{args.target} is outside the project at {repo.root}")
        report = measure.report(run.tree, run.settings, args.tool, target)
        report.warnings.extend(measure.unstaged_but_loaded(repo, run.tree, report))
        base = run.change.base
        before = (
            measure.report(committed_tree(repo, base), run.settings, args.tool, target)
            if base
            else None
        )
        for remark in session.unstaged_remarks(repo, run):
            console.warn(PROGRAM, remark)
    if args.format == "json":
        document = {"version": 1, **measure.plain(report), "base": before and measure.plain(before)}
        console.out([console.to_json(document)])
    else:
        console.out((draw if args.format == "text" else table).lines(report, before))
    return 0
