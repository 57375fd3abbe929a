"""`context-gates init`: settings and hooks for what the repository holds."""

from collections.abc import Sequence
from difflib import ndiff

from context_gates import gates
from context_gates.commands import arguments
from context_gates.commands.init import hook_config, origin, prek_config, survey
from context_gates.repository import disk
from context_gates.repository.git import Repository
from context_gates.repository.worktree import disk_entry
from context_gates.settings import loading
from context_gates.text.words import listing
from context_gates.verdict import baseline, console, session
from context_gates.verdict.request import Request

EXAMPLE = "context-gates init --repo https://example.com/context-gates.git --rev v0.1.0"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    parser.add_argument("--repo", metavar="URL", help="default: where this copy was installed from")
    parser.add_argument("--rev", metavar="REV", help="a tag or commit; default: that of this copy")
    parser.add_dry_run()
    args = parser.parse_args(argv)
    with Repository() as repo:
        run = session.start(repo, Request(worktree=True, writes=True), gates.REGISTRY)
        tree = run.tree
        found = survey.survey(run)

    # Given both files, prek reads only its own.
    config_format = prek_config if disk_entry(tree.root, prek_config.FILE) else hook_config
    old_config = disk.read(tree, config_format.FILE)
    missing = config_format.missing(old_config, found.hooks)
    writes: dict[str, tuple[bytes, bytes | None]] = {}
    if found.settings and disk.read(tree, loading.OWN_FILE) is None:
        writes[loading.OWN_FILE] = (found.settings.encode(), None)
    if missing:
        config = config_format.with_hooks(
            old_config, missing, lambda: origin.pin(args.repo, args.rev)
        )
        writes[config_format.FILE] = (config, old_config)

    console.say(
        f"Found {listing(found.notes) or 'no instruction files, specs, tokens or memory yet'}."
    )
    for path, (data, old) in writes.items():
        if not args.dry_run:
            disk.write(tree, path, data, over=old)
        console.say(f"{'Would write' if args.dry_run else 'Wrote'} {path}:")
        _show_additions(old or b"", data)
    if not writes:
        console.say("The hooks are set up already.")
    if args.dry_run and writes:
        console.say("Next: run this again without --dry-run")
    elif writes:
        staged = disk.git_add(tree, [baseline.FILE, *writes])
        console.say(f"Next: context-gates baseline && {staged} && {config_format.RUNNER} install")
    else:
        console.say(f"Next: {config_format.RUNNER} run --all-files")
    return 0


def _show_additions(old: bytes, new: bytes) -> None:
    for line in ndiff(old.decode().splitlines(), new.decode().splitlines()):
        if line.startswith("+"):
            console.say(f"  {line}".rstrip())
