"""What `init` finds of tokens."""

from collections.abc import Iterator

from context_gates.text import tomlfile
from context_gates.text.errors import Inactive, Unreadable
from context_gates.text.words import count
from context_gates.tokens import scopes
from context_gates.tokens.sources import Sources
from context_gates.verdict.gate import Run, Setup


def applies(run: Run) -> Iterator[Setup]:
    found, is_guess = _sources(run)
    table = ""
    if found and is_guess:
        table = "[tokens]\n# Where the design tokens are defined.\n"
        table += f"files = {tomlfile.spell(list(found[0].patterns))}\n"
        if (prefix := found[0].prefix) is not None:
            claim = f"Every var(--{prefix}-...) must be one of them."
            table += f"# {claim if prefix else 'Their CSS names are their paths.'}\n"
            table += f"prefix = {tomlfile.spell(prefix)}\n"
    if found:
        files = {path for scope in found for path in scope.files}
        yield Setup(count(len(files), "token file"), table)


def proposed_pairs(run: Run) -> Iterator[Setup]:
    from context_gates.tokens import discovery

    found = _sources(run)[0] if run.settings.source is None else []
    if pairs := [pair for scope in found for pair in discovery.pairs(scopes.catalog(run, scope))]:
        tables = (
            f"[[token-contrast.pairs]]\nforeground = {tomlfile.spell(foreground)}\n"
            f"background = {tomlfile.spell(background)}\n"
            for foreground, background in pairs
        )
        note = "# Colours that go together. For an icon or a border, add min = 3.\n"
        yield Setup(count(len(pairs), "colour pair"), note + "\n".join(tables))


def _sources(run: Run) -> tuple[list[Sources], bool]:
    """The project's scopes, and whether they are only a guess."""
    from context_gates.tokens import discovery  # only `init` needs it

    try:
        return scopes.every(run), False
    except (Inactive, Unreadable):
        guess = run.once(discovery.guess) if run.settings.source is None else None
        return [guess] if guess else [], True
