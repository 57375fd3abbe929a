"""ECMAScript regular expressions, with a way out of those that backtrack without end."""

import atexit
import faulthandler
import json
import os
import re
import subprocess
import sys
from functools import cache

import regress

from context_gates.text import limits
from context_gates.text.errors import Fault

_REPEATED_GROUP = re.compile(r"\)[*+{]")
# `(-[a-z]+)*` and its like can match in only one way.
_SEPARATED_GROUP = re.compile(r"\((?:\?:)?(?:[-_/ ]|\\\.)\[(?:a-z|A-Z|0-9)+\][*+]\)")
_ALWAYS_QUICK = 16  # characters, even where each one doubles the work


class TooSlow(Exception):
    """The argument is the pattern."""


def is_valid(pattern: str) -> bool:
    try:
        _compile(pattern)
    except (regress.RegressError, UnicodeError):
        return False
    return True


def search(pattern: str, text: str) -> bool:
    if len(text) <= _ALWAYS_QUICK or not _can_explode(pattern):
        return _search(pattern, text)
    answer = _ask(_worker(), pattern, text)
    if not answer:
        _worker.cache_clear()
        raise TooSlow(pattern)
    return answer == "True\n"


def _search(pattern: str, text: str) -> bool:
    return _compile(pattern).find(text.encode(errors="replace").decode()) is not None


@cache
def _compile(pattern: str) -> regress.Regex:
    try:
        return regress.Regex(pattern, "u")
    except regress.RegressError:
        return regress.Regex(pattern)  # `\-` and `\_` are common, and only Unicode mode minds


@cache
def _can_explode(pattern: str) -> bool:
    return _REPEATED_GROUP.search(_SEPARATED_GROUP.sub("", pattern)) is not None


@cache
def _worker() -> "subprocess.Popen[str]":
    """Nothing can interrupt regress, so a risky search runs in a process that can end."""
    pipe = subprocess.PIPE
    worker = subprocess.Popen([sys.executable, __file__], stdin=pipe, stdout=pipe, text=True)
    atexit.register(worker.communicate)
    if not _ask(worker, "", ""):
        raise Fault(f"{sys.executable} could not run {__file__}; install context-gates again")
    return worker


def _ask(worker: "subprocess.Popen[str]", pattern: str, text: str) -> str:
    """The answer is empty if the worker has ended."""
    assert worker.stdin and worker.stdout
    print(json.dumps([pattern, text]), file=worker.stdin, flush=True)
    return worker.stdout.readline()


def _serve() -> None:
    with open(os.devnull, "w") as nowhere:
        for line in sys.stdin:
            # The one watchdog that works on every system while native code holds the interpreter.
            faulthandler.dump_traceback_later(limits.PATTERN_SECONDS, file=nowhere, exit=True)
            found = _search(*json.loads(line))
            faulthandler.cancel_dump_traceback_later()
            print(found, flush=True)


if __name__ == "__main__":
    _serve()
