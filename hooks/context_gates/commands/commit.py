"""`context-gates commit`: every gate in one process, each scoped to the change as its hook is."""

import os
from collections.abc import Sequence

from context_gates import gates
from context_gates.commands import arguments, judging
from context_gates.commands.boundary import PROGRAM

EXAMPLE = "SKIP=raw-colors context-gates commit --only-new"


def run(parser: arguments.Parser, argv: Sequence[str]) -> int:
    every_gate = gates.every()
    request = parser.parse_request(every_gate, argv)._replace(under_runner=True)
    skipped = {gate_id.strip() for gate_id in os.environ.get("SKIP", "").split(",")}
    chosen = [gate for gate in every_gate if skipped.isdisjoint((gate.id, PROGRAM))]
    return judging.exit_code(judging.judge(PROGRAM, chosen, request))
