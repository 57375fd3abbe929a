"""What `init` finds of instruction files."""

from collections.abc import Iterator

from context_gates.instructions import layout
from context_gates.text.words import count
from context_gates.verdict.gate import Run, Setup


def applies(run: Run) -> Iterator[Setup]:
    """Always: the gates need no settings, and guard the first file as well as the hundredth."""
    known = run.once(layout.Layout)
    names = (layout.AGENTS, layout.CLAUDE, layout.GEMINI)
    files = [*known.named(*names), *known.rules, *known.without_imports()]
    yield Setup(count(len(files), "instruction file") if files else "")
