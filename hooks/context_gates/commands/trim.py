"""`context-gates trim`: move entries from each hot log to its archive."""

from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.boundary import PROGRAM
from context_gates.memory import config, entries, features, trimming
from context_gates.memory.config import Log
from context_gates.repository import disk
from context_gates.repository.git import Repository
from context_gates.repository.tree import Tree
from context_gates.text.errors import Fault, Unreadable
from context_gates.text.words import count, listing, shorten
from context_gates.verdict import console, session
from context_gates.verdict.findings import exceeds
from context_gates.verdict.request import Request

EXAMPLE = "context-gates trim --feature checkout-v2 --dry-run"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    parser.add_argument("--feature", metavar="SLUG", help="move exactly this feature's entries")
    parser.add_dry_run()
    args = parser.parse_args(argv)
    with Repository() as repo:
        run = session.start(repo, Request(worktree=True, writes=True), gates.REGISTRY)
        logs = config.memory(run.tree, run.settings).logs
        if not logs:
            raise Fault("there is no log to trim; describe one under [[memory.logs]]")
        fitting = [_trim(run.tree, log, args.feature, dry_run=args.dry_run) for log in logs]
    return 0 if all(fitting) else 1


def _trim(tree: Tree, log: Log, feature: str | None, *, dry_run: bool) -> bool:
    old_hot, old_archive = disk.read(tree, log.hot), disk.read(tree, log.archive)
    if old_hot is None:
        raise Unreadable(log.hot, "this log does not exist", "create it, or correct `hot`")
    hot, archive = entries.parse(log.hot, old_hot), entries.parse(log.archive, old_archive or b"")
    logged = hot.section(log.section)
    if logged is None:
        raise entries.no_section(log)
    if feature is None:
        leaving = trimming.overdue(
            log, hot, logged, archive, features.active(features.read(tree, log))
        )
    else:
        leaving = trimming.of_feature(logged, feature)
    outcome = trimming.move(log, hot, leaving, archive)

    if leaving and not dry_run:
        # In this order, a kill between the two leaves entries in both files, never in neither.
        disk.write(tree, log.archive, outcome.archive, over=old_archive)
        disk.write(tree, log.hot, outcome.hot, over=old_hot)
    _tell(log, outcome, len(old_hot), feature, dry_run=dry_run)
    if leaving and not dry_run:
        console.say(f"Next: {disk.git_add(tree, [log.hot, log.archive])}")
    if feature is None and exceeds(len(outcome.hot), log.max_bytes):
        staying = sorted(set(logged).difference(leaving))
        console.warn(PROGRAM, _why_too_large(log, staying, len(outcome.hot)))
        return False
    return True


def _tell(
    log: Log, outcome: trimming.Outcome, old_size: int, feature: str | None, *, dry_run: bool
) -> None:
    if not outcome.moved:
        console.say(f"{log.hot}: no entry{f' of {feature}' if feature else ''} to move")
        return
    console.say(
        f"{log.hot}: {'would move' if dry_run else 'moved'} "
        f"{count(len(outcome.moved), 'entry', 'entries')} to {log.archive} "
        f"({old_size:,} -> {len(outcome.hot):,} bytes)"
    )
    for entry in outcome.moved:
        console.say(f"  - {shorten(entry.text, 74)}")


def _why_too_large(log: Log, staying: list[entries.Entry], size: int) -> str:
    held = sum(entry.end - entry.start for entry in staying)
    slugs = sorted({entry.tag.slug for entry in staying if entry.tag})
    causes = [f"{size - held:,} are text outside the entries, which is yours to shorten"]
    if slugs:
        causes.append(f"{held:,} are entries of active features ({listing(slugs)}), which stay")
    return f"{log.hot} cannot fit in {log.max_bytes:,} bytes: of its {size:,}, {listing(causes)}"
