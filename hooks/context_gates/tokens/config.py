"""The [tokens] table of the settings."""

from typing import Annotated, NamedTuple

from context_gates.settings.records import Flag, ProjectPath


def _prefix(written: str) -> str:
    prefix = written.strip("- ")
    if not all(character.isalnum() or character in "-_" for character in prefix):
        raise ValueError('must be the start of a CSS name, such as "ds"')
    return prefix


class Tokens(NamedTuple):
    files: Annotated[tuple[ProjectPath, ...], "the token files", Flag("--tokens")] = ()
    prefix: Annotated[str, "what the tokens' CSS names start with", _prefix] = ""


TABLE = Tokens
