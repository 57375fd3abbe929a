"""TOML, with an error that names the file."""

import sys
from typing import Any

from context_gates.text.errors import Unreadable


def parse(path: str, text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return dict(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise Unreadable(path, f"it is not valid TOML: {error}", "mend it and stage it") from None


def spell(value: str | list[str]) -> str:
    """A value as it is written in TOML."""
    import json

    text = json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(text) > 90:
        return "[\n" + "".join(f"    {spell(item)},\n" for item in value) + "]"
    return text
