"""Caps on what agents load."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from context_gates.instructions.layout import AGENTS, OVERRIDE
from context_gates.instructions.loading import Instructions
from context_gates.text import paths
from context_gates.text.errors import TooLarge, Unreadable
from context_gates.text.lines import line_count
from context_gates.text.words import count, listing, shorten
from context_gates.verdict.findings import Finding, each, exceeds, over_cap, unreadable
from context_gates.verdict.gate import Gate, Run

_MOVE_OUT = "move what only some tasks need into a nested AGENTS.md or a linked doc"


class Caps(NamedTuple):
    claude_max_bytes: Annotated[int, "bytes in each root CLAUDE.md; 0 turns a cap off"] = 20_000
    claude_max_lines: Annotated[int, "lines in each root CLAUDE.md"] = 200
    agents_max_bytes: Annotated[int, "bytes in the root AGENTS.md"] = 8_000
    launch_max_bytes: Annotated[int, "bytes that Claude Code loads at launch"] = 24_000
    pair_max_bytes: Annotated[int, "bytes in a nested pair with its imports"] = 16_000
    chain_max_bytes: Annotated[int, "bytes of AGENTS.md from the root down to a folder"] = 32_768


def check(run: Run) -> Iterator[Finding]:
    model = run.once(Instructions)
    caps = run.settings[Caps]
    layout = model.layout
    by_real = {run.tree.file(path): path for path in reversed(layout.claude_files("", local=False))}
    claude_files = [path for real, path in by_real.items() if real]
    yield from each(claude_files, lambda path: _file(model, path, caps.claude_max_bytes))
    yield from each(claude_files, lambda path: _lines(model, path, caps.claude_max_lines))
    if run.tree.file(AGENTS):
        yield from each([AGENTS], lambda path: _file(model, path, caps.agents_max_bytes))
    if caps.launch_max_bytes:
        yield from each([""], lambda root: _total(model, root, caps.launch_max_bytes))
    if caps.pair_max_bytes:
        nested = filter(None, model.folders(run.excluded))
        yield from each(nested, lambda folder: _total(model, folder, caps.pair_max_bytes))
    if caps.chain_max_bytes:
        folders = dict.fromkeys(map(paths.parent, layout.named(AGENTS, OVERRIDE)))
        yield from each(folders, lambda folder: _chain(model, folder, caps.chain_max_bytes))


def _file(model: Instructions, path: str, cap: int) -> Iterator[Finding]:
    size = model.tree.size(path)
    if exceeds(size, cap):
        hint = _largest_sections(model, path) + _MOVE_OUT
        finding = over_cap("too-many-bytes", path, "the file has", size, cap, "byte", hint)
        yield finding._replace(related=(model.tree.followed(path),))


def _lines(model: Instructions, path: str, cap: int) -> Iterator[Finding]:
    real = model.tree.followed(path)
    with suppress(TooLarge):  # its bytes are reported
        if cap and exceeds(lines := line_count(model.text(real)), cap):
            hint = _largest_sections(model, path) + _MOVE_OUT
            finding = over_cap("too-many-lines", path, "the file has", lines, cap, "line", hint)
            yield finding._replace(related=(real,))


def _total(model: Instructions, folder: str, cap: int) -> Iterator[Finding]:
    """The launch for the root, and else the folder's pair."""
    if folder:
        load = model.pair(folder, already=model.launch)
        code, subject = "pair-too-large", f"with its imports, the pair in {folder}/ has"
    else:
        load = model.launch
        code, subject = "launch-too-large", "at launch, Claude Code loads"
    sizes = {file.real: model.tree.size(file.real) for file in load}
    is_over = exceeds(total := sum(sizes.values()), cap)
    if is_over:
        path = (folder and model.layout.agents_file(folder)) or next(iter(load)).path
        largest = f"largest files: {_largest(sizes)}; "
        hint = (largest if len(sizes) > 1 else _largest_sections(model, *sizes)) + _MOVE_OUT
        related = tuple(name for file in load for name in (file.path, file.real))
        finding = over_cap(code, path, subject, total, cap, "byte", hint)
        yield finding._replace(related=related, folder=folder)
    for problem in load.problems:
        if not (is_over and isinstance(problem, TooLarge)):
            yield unreadable(problem)


def _chain(model: Instructions, folder: str, cap: int) -> Iterator[Finding]:
    chain = model.layout.codex_chain(folder)
    if not chain or paths.parent(last := chain[-1]) != folder:
        return
    sizes = {path: model.tree.size(path) for path in chain}
    lost = min(sizes[last], (total := sum(sizes.values())) - cap)
    if lost > 0:
        subject = f"{last} loses {count(lost, 'byte')} in Codex: the chain down to it has"
        hint = f"Codex cuts the rest without a word; shorten {_largest(sizes, 'or')}"
        finding = over_cap("chain-too-large", last, subject, total, cap, "byte", hint)
        yield finding._replace(related=tuple(chain))


def _largest_sections(model: Instructions, path: str) -> str:
    try:
        document = model.document(model.tree.followed(path))
    except Unreadable:
        return ""
    starts = [heading.start for heading in document.headings] + [len(document.text)]
    sizes: dict[str, int] = {}
    for heading, end in zip(document.headings, starts[1:], strict=True):
        title = f'"{shorten(heading.value, 40)}"'
        sizes[title] = sizes.get(title, 0) + len(document.text[heading.start : end].encode())
    return f"largest sections: {_largest(sizes)}; " if sizes else ""


def _largest(sizes: dict[str, int], last: str = "and") -> str:
    top = sorted(sizes, key=lambda name: -sizes[name])[:3]
    return listing([f"{name} ({count(sizes[name], 'byte')})" for name in top], last)


GATE = Gate(
    id="claude-md-size",
    summary="Keep CLAUDE.md, AGENTS.md and what they import within their size caps.",
    example="claude-md-size --agents-max-bytes 9000",
    codes={
        "too-many-bytes": "error",
        "too-many-lines": "error",
        "launch-too-large": "error",
        "pair-too-large": "error",
        "chain-too-large": "error",
    },
    check=check,
    options=Caps,
)
