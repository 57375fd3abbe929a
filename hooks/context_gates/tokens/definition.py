"""The record that all token formats are read into, and the rules for token and theme names.

A token has one `Definition` for each value that is written for it. Here `--text` has two:

    :root { --text: #111 }     conditions=(),         theme_words={}
    .dark { --text: #eee }     conditions=(".dark",), theme_words={"dark"}

A definition applies in every theme that has all of its theme words, so in the theme "acme dark"
both apply. `resolve.pick_definition` then picks the second.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

#: A semantic token is named for its purpose (`--text`), a primitive one for its value (`--gray-9`).
Tier = Literal["semantic", "primitive"]
#: Theme words, which tell one value of a token from its other values: {"dark", "brand-b"}.
Words = frozenset[str]
#: Where something is in its file: an offset in a style sheet, or else the keys that lead to it.
OffsetOrKeys = int | tuple[str | int, ...]

NO_WORDS: Words = frozenset()
LIGHT: Words = frozenset({"light"})
DARK: Words = frozenset({"dark"})
#: The two colour schemes. A theme has at most one of these words.
SCHEMES = LIGHT | DARK

#: The condition of any `@supports` block. It names no theme, and only tells a value from the
#: fallback for older browsers.
SUPPORTS = "@supports"

#: The `layer_index` of a definition whose file is in none of the [[tokens.layers]].
NO_LAYER = -1

#: Words that do not tell one theme from another: `dark-theme` and `dark-mode` are both "dark".
_FILLER_WORDS = {
    "default",
    "mode",
    "overrides",
    "root",
    "scheme",
    "supports",
    "theme",
    "themes",
    "token",
    "tokens",
}
_WORD = re.compile(r"[^\W_]+")
#: The places at which a new word starts: on|CTA|Hover.
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
#: Group 1 is the name in `var(--x)`. Group 2 is a Sass or Less variable, `$x` or `@x`.
_REFERENCE = re.compile(r"(?<=var\() ?([^\s,()]+)|([$@][\w-]+)")


class Alias(NamedTuple):
    """A reference from a JSON token to another token, such as `{color.red}`."""

    #: The name of the other token in the catalog: "--color-red".
    name: str
    #: How the file spells it: "color.red".
    written: str
    position: OffsetOrKeys
    #: The path of the other token. It lacks the ".value" or ".$root" that may be written.
    path: str = ""


class Definition(NamedTuple):
    """One value of one token, whatever format it was written in."""

    #: `--x`, `$x` or `@x`. A JSON token gets its CSS name, and one in a script its dotted path.
    name: str
    #: The value as CSS. An alias is `$x`, `@x` or `var(name)` in every format.
    #: It is "" for a value with several parts, such as a JSON shadow.
    value: str
    file: str
    position: OffsetOrKeys
    file_format: Literal["css", "json", "script", "tailwind"] = "css"
    #: The dotted path, such as "color.text". A token in a style sheet has none.
    path: str = ""
    #: What the selectors and at-rules around it require, such as (".dark", "@print").
    conditions: tuple[str, ...] = ()
    #: The theme words in its conditions: {"dark"} for `.dark`.
    selector_words: Words = NO_WORDS
    #: The theme words that the name of its file, Tokens Studio set or Figma mode implies: {"acme"}
    #: for `acme.json`. The catalog keeps only those that tell it from the token's other values.
    implied_words: Words = NO_WORDS
    #: Those of the implied words that come from a Figma mode.
    figma_mode_words: Words = NO_WORDS
    #: In a JSON file with several sets of tokens, the keys that lead to its set, such as ("core",).
    set_keys: tuple[str | int, ...] = ()
    #: The id of the declared variant, such as a brand, to which it is limited. It is "" for none.
    variant_id: str = ""
    #: The priority that a resolver file or Tokens Studio gives its set. The higher one wins.
    #: It is () if neither uses the set.
    priority: tuple[int, ...] = ()
    #: Which of the [[tokens.layers]] its file is in. The first one listed is 0, the lowest.
    #: NO_LAYER is below 0, so a file in no layer compares as lower than every layer.
    layer_index: int = NO_LAYER
    #: Set by a `/* @semantic */` or `/* @primitive */` comment, or by the layer.
    #: If it is None, an alias counts as semantic and a literal as primitive.
    tier: Tier | None = None
    #: Whether its declared type is a colour, or None if it declares no type.
    is_color: bool | None = None
    #: The aliases in a JSON token's value. Other formats have none; see `references`.
    aliases: tuple[Alias, ...] = ()
    #: None unless the token is deprecated. The note may be "".
    deprecation_note: str | None = None
    #: The sRGB colour that a JSON token gives along with a colour in another space.
    hex_fallback: str = ""
    #: What follows `bg-` in its Tailwind class, such as "brand-500".
    tailwind_name: str = ""
    #: True in Tailwind's `@theme inline`, which only repeats other tokens to make classes of them.
    is_inline: bool = False

    @property
    def written_name(self) -> str:
        """The name that its own file uses: "color.text" in JSON, "--text" in a style sheet."""
        return self.path or self.name

    @property
    def theme_words(self) -> Words:
        """The words that a theme needs for this value to apply, such as {"acme", "dark"}."""
        return self.selector_words | self.implied_words

    @property
    def is_in_declared_set(self) -> bool:
        """True if a resolver file or Tokens Studio uses the set of tokens that it is in."""
        return bool(self.priority)

    @property
    def references(self) -> list[str]:
        """The names of the tokens that its value refers to."""
        if self.file_format == "json":
            return [alias.name for alias in self.aliases]
        return [in_var or variable for in_var, variable in _REFERENCE.findall(self.value)]


class TokenFile(NamedTuple):
    """What was read from one token file."""

    definitions: list[Definition]
    #: Returns the line and column for the `position` of a definition or an alias.
    place: Callable[[OffsetOrKeys], tuple[int, int]]
    #: The groups that the file names in `$extends`, and that do not exist.
    missing_groups: Sequence[Alias] = ()


def split_words(text: str) -> list[str]:
    """Split a name into words as Style Dictionary does: `onCTAHover` is on, cta and hover."""
    if not text.islower():
        text = _CAMEL_CASE_BREAK.sub(" ", text)
    return _WORD.findall(text.lower())


@cache
def css_name(path: str, prefix: str | None) -> str:
    """Return a token's CSS name: `color.textSubtle` with "ds" is `--ds-color-text-subtle`."""
    words = split_words(path.removesuffix(".$root"))
    if prefix:
        words.insert(0, prefix)
    return "--" + "-".join(words)


def unsplit_css_name(path: str, prefix: str | None) -> str:
    """Return the CSS name given by build tools that do not split after a run of capitals.

    `UIBackground` is `--uibackground` here, and `--ui-background` in `css_name`.
    """
    with_single_capitals = re.sub(r"(?<=[A-Z])[A-Z]+", lambda match: match[0].lower(), path)
    return css_name(with_single_capitals, prefix)


def rgba_to_fade(value: str) -> str:
    """Rewrite `rgba($red, 0.5)` as `fade($red, 0.5)`, which computed.py can work out.

    Sass and Tokens Studio allow a whole colour as the first argument, and CSS does not.
    A call that starts with a number or with `var(` is plain CSS, and is left alone.
    """
    if "rgb" not in value:
        return value
    return re.sub(r"\brgba?\((?! ?[\d.]| ?var\()", "fade(", value)


@cache
def find_theme_words(*names: str) -> Words:
    """Return the theme words in the names of files, folders, sets, modes or selectors.

    "light" or "dark" becomes a word by itself, fillers such as "theme" are dropped, and the rest of
    a name becomes one word. So "brandB-dark-theme" gives {"brand-b", "dark"}, and "default-theme"
    gives no words.
    """
    theme_words: set[str] = set()
    for name in names:
        words = [word for word in split_words(name) if word not in _FILLER_WORDS]
        schemes = SCHEMES.intersection(words)
        if len(schemes) == 1:
            # A later name is more specific, so its "light" or "dark" replaces an earlier one.
            theme_words -= SCHEMES
            theme_words |= schemes
        other_words = [word for word in words if word not in SCHEMES]
        if other_words:
            theme_words.add("-".join(other_words))
    return frozenset(theme_words)
