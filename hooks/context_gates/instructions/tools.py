"""What each agent tool loads, at launch and on demand."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from context_gates.instructions import layout
from context_gates.instructions.layout import AGENTS, GEMINI, OVERRIDE, owner
from context_gates.instructions.loading import GEMINI_HOPS, Instructions, Load
from context_gates.text import globs, paths
from context_gates.text.words import listing


class Group(NamedTuple):
    """Files that load at the same moment."""

    load: Load
    #: What makes them load, or None for the launch.
    trigger: str | None = None
    #: The folder of a nested pair, or of a link in Codex's chain.
    folder: str | None = None


#: From the model, and the path being worked on if there is one.
Groups = Callable[[Instructions, str | None], Iterator[Group]]


class Tool(NamedTuple):
    title: str
    groups: Groups
    #: Globs for the files that it reads from the disk, whether or not git has them.
    reads: tuple[str, ...]


def _claude(model: Instructions, target: str | None) -> Iterator[Group]:
    yield Group(model.launch)
    reads_agents = not model.layout.claude_files("")
    for folder in _reached(model.layout.folders, target):
        entries = model.layout.claude_files(folder) or (
            model.entries(folder) if reads_agents else []
        )
        yield Group(model.load(entries, already=model.launch), f"in {folder}/", folder)
    on_demand = sorted(set(model.layout.rules).difference(model.launch_rules))
    for rule in on_demand:
        base = owner(rule, layout.CLAUDE_RULES) or ""
        if trigger := _trigger(model.setting(rule, "paths") or ["**"], base, target):
            yield Group(model.load([rule], already=model.launch), trigger)


def _codex(model: Instructions, target: str | None) -> Iterator[Group]:
    start = target if target in model.tree.folders else paths.parent(target or "")
    yield Group(model.load(model.layout.codex_chain(start or ""), hops=0), None, start)
    nested = {paths.parent(path) for path in model.layout.named(AGENTS, OVERRIDE)}
    for folder in _reached(sorted(nested), None) if target is None else ():
        own = [path for path in model.layout.codex_chain(folder) if paths.parent(path) == folder]
        yield Group(model.load(own, hops=0), f"when started in {folder}/", folder)


def _gemini(model: Instructions, target: str | None) -> Iterator[Group]:
    launch = model.load([GEMINI], hops=GEMINI_HOPS)
    yield Group(launch)
    for folder in _reached([*map(paths.parent, model.layout.named(GEMINI))], target):
        load = model.load([f"{folder}/{GEMINI}"], hops=GEMINI_HOPS, already=launch)
        yield Group(load, f"in {folder}/")


def _cursor(model: Instructions, target: str | None) -> Iterator[Group]:
    always, conditional = [], []
    for rule in model.layout.cursor_rules():
        base = owner(rule, layout.CURSOR_RULES) or ""
        is_always = [value.lower() for value in model.setting(rule, "alwaysApply")] == ["true"]
        if is_always and not base:
            always.append(rule)
        elif trigger := _trigger(
            ["**"] if is_always else model.setting(rule, "globs"), base, target
        ):
            conditional.append(Group(model.load([rule], hops=0), trigger))
    yield Group(model.load([AGENTS, *always], hops=0))
    for folder in _reached([*map(paths.parent, model.layout.named(AGENTS))], target):
        yield Group(model.load([f"{folder}/{AGENTS}"], hops=0), f"in {folder}/")
    yield from conditional


def _copilot(model: Instructions, target: str | None) -> Iterator[Group]:
    yield Group(model.load([layout.COPILOT], hops=0))
    for rule in model.layout.copilot_rules():
        if trigger := _trigger(model.setting(rule, "applyTo"), "", target):
            yield Group(model.load([rule], hops=0), trigger)


def _reached(folders: list[str], target: str | None) -> list[str]:
    return [f for f in folders if f and (target is None or paths.is_within(target, f))]


def _trigger(patterns: list[str], base: str, target: str | None) -> str | None:
    """When a rule with these globs loads, or None if it does not for the target."""
    # As in .gitignore, `*.ts` matches at any depth.
    anchored = (each if "/" in each else f"**/{each}" for each in patterns)
    full = tuple(paths.child(base, each.removeprefix("./").strip("/")) for each in anchored)
    if target is not None and not any(
        map(globs.matcher(full, beneath=True), (target, f"{target}/"))
    ):
        return None
    return (
        f"for {listing([paths.child(base, p) for p in patterns], most=3)}"
        if patterns
        else "on request"
    )


TOOLS = {
    "claude": Tool(
        "Claude Code",
        _claude,
        ("**/CLAUDE.md", "**/CLAUDE.local.md", f"**/{layout.CLAUDE_RULES}/**/*.md"),
    ),
    "codex": Tool("Codex", _codex, (f"**/{AGENTS}", f"**/{OVERRIDE}")),
    "gemini": Tool("Gemini CLI", _gemini, (f"**/{GEMINI}",)),
    "cursor": Tool("Cursor", _cursor, (f"**/{AGENTS}", f"**/{layout.CURSOR_RULES}/**/*.mdc")),
    "copilot": Tool(
        "GitHub Copilot",
        _copilot,
        (layout.COPILOT, f"{layout.COPILOT_RULES}/**/*.instructions.md"),
    ),
}
