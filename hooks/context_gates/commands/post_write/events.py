"""The after-edit events of the agent tools, and how each wants its answer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

_MOST_READINGS = 20


class Edit(NamedTuple):
    """What the event says about one file."""

    name: str
    #: All of the file after and before the edit, where the event has that.
    content: str | None = None
    original: str | None = None
    #: Each piece of old text, with what took its place.
    swaps: tuple[tuple[str, str], ...] = ()
    swaps_all: bool = False

    def earlier(self, text: str) -> Iterator[str | None]:
        """What the file may have held. The new words may also stand in places that had them."""
        if self.original is not None or not self.swaps:
            yield self.original
            return
        *others, (old, new) = self.swaps
        for other_old, other_new in others:
            text = text.replace(other_new, other_old, 1)
        if self.swaps_all:
            yield text.replace(new, old)
        elif new:
            places = islice(re.finditer(re.escape(new), text), _MOST_READINGS)
            yield from (text[: place.start()] + old + text[place.end() :] for place in places)


def read(data: bytes) -> tuple[dict[str, Any], list[Edit]]:
    """An event of a kind that we do not know has no edits."""
    with suppress(ValueError, AttributeError):
        event = json.loads(data)
        return event, _edits(event)
    return {}, []


def _edits(event: dict[str, Any]) -> list[Edit]:
    given: Any = event.get("tool_input", event.get("toolArgs"))
    if isinstance(given, str):
        given = json.loads(given) if given.startswith("{") else {"input": given}
    if "*** Begin Patch" in (patch := str(given.get("command") or given.get("input"))):
        return list(_in_patch(patch))

    def first(*keys: str) -> Any:
        return next((_unix(given[key]) for key in keys if key in given), None)

    content, new = first("content", "contents", "file_text"), first("new_string", "new_str")
    if content is None and new is None:
        return []
    swaps = () if new is None else ((first("old_string", "old_str") or "", new),)
    swaps_all = bool(given.get("replace_all") or given.get("allow_multiple"))
    return [Edit(first("file_path", "path"), content, _original(event), swaps, swaps_all)]


def _original(event: dict[str, Any]) -> str | None:
    found = event.get("tool_response")
    if isinstance(found, dict) and isinstance(found.get("returnDisplay"), dict):  # Gemini CLI
        return _unix(found["returnDisplay"].get("originalContent"))
    return _unix(found.get("originalFile")) if isinstance(found, dict) else None


def _in_patch(patch: str) -> Iterator[Edit]:
    """Codex's format: for each file a heading, then hunks of lines marked with +, - or a space."""
    section = (
        r"(?m)^\*\*\* (Add|Update) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\*).*\n)*)"
    )
    for verb, name, moved, body in re.findall(section, patch.replace("\r\n", "\n")):
        hunks = [hunk.splitlines() for hunk in re.split(r"(?m)^@@.*\n", body) if hunk]
        swaps = tuple((_side(hunk, "+"), _side(hunk, "-")) for hunk in hunks)
        yield Edit(moved or name, swaps=swaps if verb == "Update" else ())


def _side(hunk: list[str], without: str) -> str:
    return "\n".join(line[1:] for line in hunk if not line.startswith(without))


def _unix(text: object) -> str | None:
    return text.replace("\r\n", "\n") if isinstance(text, str) else None


def folder(event: dict[str, Any]) -> str:
    return str(event.get("cwd") or next(iter(event.get("workspace_roots", ())), "."))


def answer(event: dict[str, Any], advice: str) -> dict[str, object]:
    name = event.get("hook_event_name", "PostToolUse")
    if "toolName" in event:  # Copilot CLI
        return {"additionalContext": advice}
    if name == "postToolUse":  # Cursor
        return {"additional_context": advice}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": advice}}
