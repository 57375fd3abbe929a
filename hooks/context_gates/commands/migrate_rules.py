"""`context-gates migrate-rules`: from `.claude/rules` to each folder's AGENTS.md."""

from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.instructions import frontmatter, rules, siblings
from context_gates.instructions.layout import AGENTS, CLAUDE_RULES, owner
from context_gates.instructions.loading import Instructions
from context_gates.instructions.relocation import link_labels, relocated
from context_gates.repository import disk
from context_gates.repository.git import Repository
from context_gates.specs import components
from context_gates.specs.config import Components
from context_gates.text import paths
from context_gates.text.encoding import decode_utf8
from context_gates.text.errors import Unreadable
from context_gates.text.lines import append_block, line_end
from context_gates.text.words import listing
from context_gates.verdict import console, session
from context_gates.verdict.gate import Run
from context_gates.verdict.request import Request

EXAMPLE = "context-gates migrate-rules --dry-run"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    parser.add_dry_run()
    dry_run = parser.parse_args(argv).dry_run
    with Repository() as repo:
        run = session.start(repo, Request(worktree=True, writes=True), gates.REGISTRY)
        model = Instructions(run.tree)
        excluded = run.settings.excluded("no-claude-rules")
        moves = _plan(run, model, [rule for rule in model.layout.rules if not excluded(rule)])
        if not moves:
            console.say("No rule to move.")
            return 0
        unloaded = _unloaded(model, list(moves.values()))
        mentions = _mentions(model, moves)
        for claude, agents in unloaded.items():
            if not dry_run:
                siblings.write(run.tree, claude, agents, run.settings[siblings.Options].style)
            console.say(f"{'would make' if dry_run else 'made'} {claude} load {agents}")
        for rule, agents in moves.items():
            if not dry_run:
                _move(model, rule, moves)
            console.say(f"{'would move' if dry_run else 'moved'} {rule} to {agents}")
        if mentions:
            console.say(f"The old paths are still named in {listing(mentions)}; update those.")
        if not dry_run:
            removed = set(moves).intersection(repo.tracked())
            console.say(f"Next: {disk.git_add(run.tree, [*removed, *moves.values(), *unloaded])}")
    return 0


def _plan(run: Run, model: Instructions, candidates: list[str]) -> dict[str, str]:
    """Where each rule goes. Those that have no place are told here."""
    known = components.find(run.tree, run.settings[Components])
    moves: dict[str, str] = {}
    for rule in candidates:
        agents = paths.child(rules.home(model, rule), AGENTS)
        try:
            reason = _obstacle(model, rule, agents) or _clash(model, rule, agents, moves)
        except Unreadable as error:
            reason = str(error)
        if component := components.holder(known, agents):
            reason = f"it is about the component {component.name}; move it into that spec by hand"
        if reason:
            console.say(f"left {rule}: {reason}")
        else:
            moves[rule] = agents
    return moves


def _obstacle(model: Instructions, rule: str, agents: str) -> str | None:
    tree = model.tree
    folder = paths.parent(agents)
    for path in (rule, agents):
        decode_utf8(path, disk.read(tree, path) or b"")
    model.text(rule)
    if not folder and not rules.globs_of(model, rule):
        return f"it has no `paths:`, so it applies everywhere; move it to the root {AGENTS} by hand"
    if not folder:
        return "its `paths:` share no folder below the root; split it by folder"
    if folder not in tree.folders or owner(agents, CLAUDE_RULES) is not None:
        return f"its `paths:` lie in {folder}, which is no folder of the project"
    if not siblings.is_loaded(model, agents):
        claude = siblings.claude_for(model, agents)
        siblings.with_import(claude, disk.read(tree, claude) or b"", agents)
    return None


def _clash(model: Instructions, rule: str, agents: str, moves: dict[str, str]) -> str | None:
    own = model.text(rule)
    for other in (agents, *(each for each in moves if moves[each] == agents)):
        text = model.text(other) if other in model.tree else ""
        if shared := link_labels(own) & link_labels(text):
            return f"it defines the link [{min(shared)}], as {other} does; rename one of them"
    return None


def _unloaded(model: Instructions, targets: list[str]) -> dict[str, str]:
    """The CLAUDE.md files that will need an import, each with its AGENTS.md."""
    wanted = [agents for agents in targets if not siblings.is_loaded(model, agents)]
    if wanted and siblings.root_is_alone(model):
        wanted.append(AGENTS)
    return {siblings.claude_for(model, agents): agents for agents in wanted}


def _mentions(model: Instructions, moves: dict[str, str]) -> list[str]:
    names = [f"rules/{rule.rpartition(CLAUDE_RULES + '/')[2]}" for rule in moves]
    found: set[str] = set()
    for load in model.every_load(lambda path: False):
        skipped = {problem.path for problem in load.problems}
        readable = (file.real for file in load if file.real not in skipped)
        found.update(real for real in readable if any(name in model.text(real) for name in names))
    return sorted({moves.get(real, real) for real in found})


def _move(model: Instructions, rule: str, moves: dict[str, str]) -> None:
    """The rule goes last, and text that has arrived is not added again, so a kill does no harm."""
    tree, agents = model.tree, moves[rule]
    source = disk.read(tree, rule) or b""
    body = frontmatter.body(relocated(tree, decode_utf8(rule, source), rule, moves))
    old = disk.read(tree, agents)
    end = line_end(old or source)
    block = body.strip("\r\n").encode().replace(b"\r\n", b"\n").replace(b"\n", end) + end
    if end + block not in end + (old or b""):
        disk.write(tree, agents, append_block(old or b"", block), over=old)
    disk.remove(tree, rule, over=source)
