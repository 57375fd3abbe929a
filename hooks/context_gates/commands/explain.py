"""`context-gates explain`: why a code exists, its mend, and how to turn it down."""

import textwrap
from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments
from context_gates.text.errors import UsageError
from context_gates.text.words import listing, nearest
from context_gates.verdict import console, explanation

EXAMPLE = "context-gates explain missing-sibling"

_WIDTH = 80


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    parser.add_argument("code", metavar="CODE", help="as a finding shows it, or as HOOK/CODE")
    hook, _, code = parser.parse_args(argv).code.strip("[]").rpartition("/")
    among = [gate for gate in gates.every() if hook in ("", gate.id)]
    if not explanation.meanings(code, among):
        raise UsageError(_unknown(hook, code))
    console.out(["\n\n".join(map(_wrapped, explanation.paragraphs(code, among)))])
    return 0


def _unknown(hook: str, code: str) -> str:
    if named := next((each for each in (hook, code) if each in gates.IDS), None):
        return f"{named} is a hook, whose codes are {listing(list(gates.load(named).codes))}"
    if hook:
        return f"unknown hook {hook}; the hooks are {listing(gates.IDS)}"
    close = nearest(code, gates.REGISTRY.codes(), cutoff=0.5)
    mend = f"did you mean {close}?" if close else "a finding shows its code in brackets"
    return f"unknown code {code}; {mend}"


def _wrapped(paragraph: str) -> str:
    """A code span stays on one line, so that it can be copied."""
    parts = paragraph.split("`")
    parts[1::2] = (span.replace(" ", "\0") for span in parts[1::2])
    text = textwrap.fill("`".join(parts), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return text.replace("\0", " ")
