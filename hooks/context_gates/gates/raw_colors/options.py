"""The [raw-colors] table of the settings."""

from typing import Annotated, NamedTuple

from context_gates.settings.records import Trait


def _validate_color(written: str) -> str:
    """Return a value from the settings unchanged. Raise `ValueError` if it is not a colour."""
    from context_gates.tokens import color  # slow to import, and few projects have such a value

    if color.parse(written) is None:
        raise ValueError('must be a colour, such as "#fff"')
    return written


class Options(NamedTuple):
    """The settings of the raw-colors hook."""

    whole_file: Annotated[bool, "report every literal, not only those that are new"] = False
    allow: Annotated[
        tuple[str, ...], "a colour that may be written out", _validate_color, Trait.PER_PATH
    ] = ()
    docs: Annotated[str, "where the tokens are documented", Trait.PER_PATH] = (
        "docs/design/tokens.md"
    )
    include_tests: Annotated[bool, "also scan tests and stories", Trait.PER_PATH] = False
