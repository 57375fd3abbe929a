"""Runs one gate, as the console script that has its id."""

import gc
import os
import sys
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

from context_gates import gates
from context_gates.commands import judging
from context_gates.commands.boundary import describe, guarded
from context_gates.text.errors import Inactive, UsageError
from context_gates.verdict import console, output
from context_gates.verdict.gate import Gate
from context_gates.verdict.request import Request


def main(gate_id: str, argv: Sequence[str]) -> int:
    return guarded(gate_id, partial(_run, gate_id, argv))


def _run(gate_id: str, argv: Sequence[str]) -> int:
    gate = gates.load(gate_id)
    under_runner = bool(os.environ.get("PRE_COMMIT"))
    request = _request(gate, argv)._replace(hook=gate_id, under_runner=under_runner)
    try:
        return judging.exit_code(judging.judge(gate_id, [gate], request))
    except Exception as error:
        is_excused = gate.is_advice or isinstance(error, Inactive)
        if request.strict or not is_excused or isinstance(error, UsageError):
            raise
        console.warn(gate.id, f"skipped: {describe(error)}")
        output.show([], request.format)
        return 0


def _request(gate: Gate, argv: Sequence[str]) -> Request:
    if not any(argument.startswith("-") for argument in argv):
        return Request(argv)  # the usual call, in which argparse would take a tenth of the time
    from context_gates.commands.arguments import Parser

    return Parser(gate.id, gate.summary, gate.example).parse_request([gate], argv)


def _script(gate_id: str) -> int:
    # A hook lives for a moment. Looking for garbage, then and again at exit, only delays it.
    gc.disable()
    code = main(gate_id, sys.argv[1:])
    gc.freeze()
    return code


#: The entry points that pyproject.toml names.
scripts = SimpleNamespace(**{each.replace("-", "_"): partial(_script, each) for each in gates.IDS})
