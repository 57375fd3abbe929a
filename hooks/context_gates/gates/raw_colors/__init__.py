"""The raw-colors hook: points out colour literals, and names the design token for each.

files.py chooses the files, checking.py checks each one, literals.py finds the colours in it,
advice.py names the tokens, and condensing.py shortens the result for a person to read.
"""

from collections.abc import Iterator

from context_gates.engine.findings import Code, Finding, catch_unreadable
from context_gates.engine.gate import Gate
from context_gates.engine.project import Project
from context_gates.gates.raw_colors import files
from context_gates.gates.raw_colors.condensing import condense
from context_gates.gates.raw_colors.options import Options
from context_gates.tokens.config import Tokens
from context_gates.tokens.setup import detect


def check(project: Project) -> Iterator[Finding]:
    """Report the colour literals in source files. Raise `Inactive` if there are no tokens."""
    sources = files.list_files_to_scan(project)
    return catch_unreadable(sources, lambda path: _check_file(project, path))


def _check_file(project: Project, path: str) -> Iterator[Finding]:
    """Read one file, and check it if it may have a colour."""
    text = files.read_text_to_scan(project, path)
    if not text:
        return
    # Imported late, because in most commits no file has a colour.
    from context_gates.gates.raw_colors.checking import check_text

    yield from check_text(project, path, text)


def advise(project: Project, findings: list[Finding]) -> list[Finding]:
    """Name the token to write in place of each literal."""
    # Imported late, because this is a lot of code and most commits add no colour.
    from context_gates.gates.raw_colors.advice import add_token_advice

    return add_token_advice(project, findings)


CODES = {
    "raw-color": Code(
        "warning",
        cause="A source file has a colour literal, such as `#f00`, in place of a design token",
        fix="Use the token that the message names, add a token, or list the colour in `allow`",
        why="A literal does not change with the theme, and agents copy the literals they see.",
    ),
}

GATE = Gate(
    id="raw-colors",
    summary="Point out the colour literals that a change adds, and name the token for each.",
    example="raw-colors --strict --tokens 'tokens/**/*.json' src/button.css",
    codes=CODES,
    detect=detect,
    check=check,
    options=Options,
    shared=(Tokens,),
    checks_per_file=True,
    narrow=files.select_files_within_limits,
    advise=advise,
    condense=condense,
    is_advisory=True,
)
