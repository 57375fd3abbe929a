"""What `init` finds of tokens."""

from collections.abc import Iterator

from context_gates.text import tomlfile
from context_gates.text.errors import Inactive, Unreadable
from context_gates.text.words import count
from context_gates.tokens import sources
from context_gates.tokens.config import Tokens
from context_gates.verdict.gate import Run, Setup


def applies(run: Run) -> Iterator[Setup]:
    from context_gates.tokens import discovery  # only `init` needs it

    try:
        files = sources.find(run.tree, run.settings[Tokens]).files
        yield Setup(count(len(files), "token file"))
    except (Inactive, Unreadable):
        if guess := run.settings.source is None and run.once(discovery.guess):
            table = "[tokens]\n# Where the design tokens are defined.\n"
            table += f"files = {tomlfile.spell(guess.patterns)}\n"
            if guess.prefix:
                table += f"# Every var(--{guess.prefix}-...) must be one of them.\n"
                table += f"prefix = {tomlfile.spell(guess.prefix)}\n"
            yield Setup(count(len(guess.files), "token file"), table)
