"""The figures of a report. The fields of these records are the fields of its JSON."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from context_gates.gates.claude_md_size import Caps
from context_gates.instructions.layout import AGENTS, CLAUDE, CLAUDE_FILES
from context_gates.instructions.loading import Instructions, Load, Loaded
from context_gates.instructions.tools import TOOLS, Group
from context_gates.memory import config
from context_gates.memory.budget import Budget
from context_gates.memory.config import Memory
from context_gates.repository.git import Repository
from context_gates.repository.tree import Tree
from context_gates.repository.worktree import FolderTree
from context_gates.settings.model import Settings
from context_gates.text import paths
from context_gates.text.errors import Unreadable
from context_gates.text.lines import line_count


class File(NamedTuple):
    path: str
    link_target: str | None
    imported_by: str | None
    depth: int
    bytes: int
    tokens: int


class Meter(NamedTuple):
    label: str
    actual: int
    limit: int  # 0 if the cap is off
    unit: str


class Section(NamedTuple):
    when: str  # launch or on-demand
    trigger: str | None
    files: list[File]
    bytes: int
    tokens: int
    caps: list[Meter]


class Report(NamedTuple):
    tool: str
    path: str | None
    chars_per_token: float
    sections: list[Section]
    memory: list[Meter]
    archives: list[File]
    warnings: list[str]

    @property
    def launch(self) -> Section:
        return self.sections[0]


def report(tree: Tree, settings: Settings, tool: str, target: str | None) -> Report:
    model = Instructions(tree)
    memory = config.memory(tree, settings)
    budget = Budget(tree, memory)
    excluded = settings.excluded("")
    groups = [
        group
        for group in TOOLS[tool].groups(model, target)
        if group.trigger is None or not all(excluded(file.path) for file in group.load)
    ]
    sections = []
    for group in groups:
        files = [_file(budget, tree, file) for file in _depth_first(group.load)]
        size, tokens = sum(f.bytes for f in files), sum(f.tokens for f in files)
        caps = [cap for cap in _caps(model, settings[Caps], tool, group, size) if cap.limit]
        when = "launch" if group.trigger is None else "on-demand"
        sections.append(Section(when, group.trigger, files, size, tokens, caps))
    warnings = [str(problem) for group in groups for problem in group.load.problems]
    if tool == "claude":
        warnings += [w for path, w in _never_loaded(model, groups, target) if not excluded(path)]
    stored = (Loaded(log.archive, real) for log in memory.logs if (real := tree.file(log.archive)))
    archives = [_file(budget, tree, file) for file in stored]
    meters = list(_memory(tree, memory, budget))
    return Report(tool, target, memory.chars_per_token, sections, meters, archives, warnings)


def plain(value: Any) -> Any:
    """Records as the dictionaries and lists of JSON."""
    if isinstance(value, tuple):
        return {name: plain(getattr(value, name)) for name in getattr(value, "_fields", ())}
    return [plain(each) for each in value] if isinstance(value, list) else value


def _depth_first(load: Load) -> Iterator[Loaded]:
    children = defaultdict(list)
    for file in load:
        children[file.importer].append(file)

    def walk(importer: str | None) -> Iterator[Loaded]:
        for file in children[importer]:
            yield file
            yield from walk(file.real)

    return walk(None)


def _file(budget: Budget, tree: Tree, file: Loaded) -> File:
    size = tokens = 0
    with suppress(Unreadable):  # its load tells why
        size, tokens = tree.size(file.real), budget.tokens([file.real])
    link_target = file.real if file.real != file.path else None
    return File(file.path, link_target, file.importer, file.depth, size, tokens)


def _caps(model: Instructions, caps: Caps, tool: str, group: Group, size: int) -> Iterator[Meter]:
    tree = model.tree
    with suppress(Unreadable):
        if tool == "codex":
            chain = model.layout.codex_chain(group.folder or "")
            yield Meter("chain", sum(map(tree.size, chain)), caps.chain_max_bytes, "bytes")
        elif tool == "claude" and group.trigger is None:
            yield Meter("launch", size, caps.launch_max_bytes, "bytes")
            for path in model.layout.claude_files("", local=False):
                yield Meter(path, tree.size(path), caps.claude_max_bytes, "bytes")
                lines = line_count(model.text(tree.followed(path)))
                yield Meter(path, lines, caps.claude_max_lines, "lines")
        elif tool == "claude" and group.folder:
            pair = model.pair(group.folder, already=model.launch)
            yield Meter("pair", sum(tree.size(f.real) for f in pair), caps.pair_max_bytes, "bytes")
        if group.trigger is None and tree.file(AGENTS) in group.load:
            yield Meter(AGENTS, tree.size(AGENTS), caps.agents_max_bytes, "bytes")


def _memory(tree: Tree, memory: Memory, budget: Budget) -> Iterator[Meter]:
    if budget.always:
        yield Meter("always", budget.tokens(budget.always), memory.always_max_tokens, "tokens")
    for prompt in budget.agents:
        tokens = budget.tokens([prompt, *budget.always])
        yield Meter(prompt, tokens, memory.activation_max_tokens, "tokens")
    for log in memory.logs:
        if tree.file(log.hot):
            yield Meter(log.hot, tree.size(log.hot), log.max_bytes, "bytes")


def _never_loaded(
    model: Instructions, groups: list[Group], target: str | None
) -> Iterator[tuple[str, str]]:
    loaded = {file.real for group in groups for file in group.load}
    for path in model.layout.named(AGENTS):
        applies = target is None or paths.is_within(target, paths.parent(path))
        if applies and model.tree.file(path) not in loaded:
            yield path, f"{path} never loads: no {CLAUDE} in its folder imports it"


def unstaged_but_loaded(repo: Repository, tree: Tree, report: Report) -> Iterator[str]:
    """The tool reads the disk, so it also loads files that the figures leave out."""
    found = repo.untracked(TOOLS[report.tool].reads)
    if report.tool in ("claude", "gemini"):
        staged = [file.path for section in report.sections for file in section.files]
        found += [file.real for file in Instructions(FolderTree(tree.root)).load([*staged, *found])]
    for path in dict.fromkeys(path for path in found if path not in tree):
        state = "ignored by git" if tree.ignores(path) else "untracked"
        warning = f"{path} is {state} and not counted here, but it loads on this machine"
        is_on_launch_path = report.tool == "claude" and path in CLAUDE_FILES
        if is_on_launch_path and any(f.path == AGENTS and not f.depth for f in report.launch.files):
            warning += f", and it stops Claude Code from reading {AGENTS} by itself"
        yield warning
