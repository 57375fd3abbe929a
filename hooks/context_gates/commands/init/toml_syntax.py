"""Extends a list in prek.toml, and leaves its comments and layout as they are."""

from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable

from context_gates.text import tomlfile


def parse(path: str, text: str) -> Any:
    return tomlfile.parse(path, text)


def extended(text: str, place: Sequence[str | int], items: list[dict[str, Any]]) -> str:
    document = tomlkit.parse(text)
    document.setdefault("repos", tomlkit.aot())
    target: Any = document
    for step in place:
        target = target[step]
    for item in items:
        values = {key: _array(v) if isinstance(v, list) else v for key, v in item.items()}
        if isinstance(target, AoT):
            target.append(values)
            target[-1].trivia.indent = "\n" if text else ""
        else:
            target.append(_inline(values))
    return document.as_string()


def _array(tables: list[dict[str, Any]]) -> object:
    array = tomlkit.array()
    array.extend(map(_inline, tables))
    return array.multiline(True)


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
