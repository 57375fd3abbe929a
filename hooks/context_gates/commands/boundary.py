"""Where every error ends: as one line on stderr, never as a traceback."""

import os
from collections.abc import Callable

from context_gates.text.errors import Fault, Unreadable
from context_gates.verdict import console

PROGRAM = "context-gates"


def describe(error: Exception) -> str:
    if isinstance(error, (Fault, Unreadable, OSError)):
        return str(error)
    if os.environ.get("CONTEXT_GATES_TRACEBACK"):
        raise error
    return f"internal error, please report it: {type(error).__name__}: {error}"


def guarded(program: str, command: Callable[[], int]) -> int:
    try:
        return command()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        console.warn(program, describe(error))
        return 2
