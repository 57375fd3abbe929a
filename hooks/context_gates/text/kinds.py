"""What kind of file a name stands for, in identify's tags, as pre-commit has it."""

from collections.abc import Mapping

from identify.extensions import EXTENSIONS

from context_gates.text import paths

_LACKING = {
    "cts": {"ts"},
    "json5": {"json5"},
    "jsonc": {"json5"},
    "mdc": {"markdown"},
    "mts": {"ts"},
    "pcss": {"scss"},
}


def tags(path: str) -> set[str]:
    extension = paths.suffix(path)[1:]
    return _LACKING.get(extension) or EXTENSIONS.get(extension, set())


def suffixes(by_tag: Mapping[str, str]) -> dict[str, str]:
    """The same table, for each suffix that has one of these tags."""
    known = (*EXTENSIONS.items(), *_LACKING.items())
    return {f".{ending}": by_tag[tag] for ending, own in known for tag in own if tag in by_tag}
