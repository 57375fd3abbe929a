"""Adds hooks to prek.toml as text, so that nothing else in it changes."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from context_gates.commands.init.hook_config import by_hand, is_ours
from context_gates.commands.init.origin import Pin
from context_gates.text import tomlfile
from context_gates.text.encoding import decode_utf8
from context_gates.text.errors import Unreadable
from context_gates.text.lines import line_end

FILE = "prek.toml"
RUNNER = "prek"


def missing(config: bytes | None, hooks: list[str]) -> list[str]:
    present = [hook for entry in _entries(config) for hook in _ids(entry)]
    return [hook for hook in hooks if hook not in present]


def with_hooks(config: bytes | None, hooks: list[str], pin: Callable[[], Pin]) -> bytes:
    """The hooks get an entry of their own, as only the end of a TOML file is sure to take one."""
    old = config or b""
    ours = next((e for e in _entries(old) if is_ours(e.get("repo"), _ids(e))), {})
    repo, rev = (ours["repo"], ours["rev"]) if "rev" in ours else pin()
    lines = ["", "[[repos]]", f"repo = {_string(repo)}", f"rev = {_string(rev)}", "hooks = ["]
    lines += [*(f'  {{ id = "{hook}" }},' for hook in hooks), "]", ""]
    new = old + line_end(old).join(line.encode() for line in lines)
    with suppress(Unreadable):
        if not missing(new, hooks):
            return new
    raise Unreadable(FILE, "its `repos` are not written as [[repos]] tables", by_hand(hooks))


def _entries(config: bytes | None) -> list[dict[str, Any]]:
    return _tables(tomlfile.parse(FILE, decode_utf8(FILE, config or b"")).get("repos"))


def _ids(entry: dict[str, Any]) -> list[object]:
    return [hook.get("id") for hook in _tables(entry.get("hooks"))]


def _tables(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _string(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
