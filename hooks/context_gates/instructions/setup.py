"""What `init` finds of instruction files."""

from collections.abc import Iterator

from context_gates.instructions import layout
from context_gates.text.words import count
from context_gates.verdict.gate import Run, Setup


def applies(run: Run) -> Iterator[Setup]:
    """Always: the gates need no settings, and guard the first file as well as the hundredth."""
    files = run.once(layout.Layout).every_file()
    yield Setup(count(len(files), "instruction file") if files else "")
