"""Turns the value of a JSON token into CSS, and finds the aliases in it.

"{color.red}"                                        var(--color-red)
{"$ref": "#/color/red/$value"}                       var(--color-red)
{"colorSpace": "hsl", "components": [0, 100, 50]}    hsl(0 100 50 / 1)
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from context_gates.text import limits
from context_gates.text.jsonfile import Pointer, walk
from context_gates.tokens.definition import Alias, css_name, rgba_to_fade

#: An alias, such as `{color.red}`.
BRACED_ALIAS = re.compile(r"\{([^{}:;\n]+)\}")
#: These have a CSS function of their own. Other spaces are written with `color()`.
_SPACES_WITH_A_FUNCTION = ("hsl", "hwb", "lab", "lch", "oklab", "oklch")


class CssValue(NamedTuple):
    """The value of a JSON token, as CSS."""

    #: It is "" for a value that has several parts, such as a shadow.
    css: str
    #: The `hex` that a colour object gives beside its components, or "".
    hex_fallback: str = ""


class JsonValues:
    """Reads the values in one JSON document, which may point into the others of its scope."""

    def __init__(self, document: object, prefix: str | None, others: list[Any]) -> None:
        """`others` are the other parsed token files. `prefix` starts the tokens' CSS names."""
        self._document = document
        self._prefix = prefix
        self._others = others

    def look_up(self, keys: list[str]) -> Any:
        """Return the value at these keys in this document, or else in another, or else None."""
        for document in (self._document, *self._others):
            value = get_nested(document, keys)
            if value is not None:
                return value
        return None

    def find_aliases(self, value: object, position: Pointer) -> Iterator[Alias]:
        """Yield every `{color.red}` and `$ref` in a value, at any depth.

        `position` is the keys that lead to the value.
        """
        for keys, item in walk(value, position):
            if not isinstance(item, str):
                continue
            is_ref = keys[-1] == "$ref"
            if not is_ref:
                for path in BRACED_ALIAS.findall(item):
                    yield Alias(self._alias_name(path), path, keys, self._target_path(path))
            elif "#" in item:  # a `$ref` without "#" names a whole file, and no token
                # "#/color/red/$value/alpha" refers to the token `color.red`.
                path, _, _ = ".".join(split_json_pointer(item)).partition(".$value")
                yield Alias(self._alias_name(path), path, keys, self._target_path(path))

    def _alias_name(self, path: str) -> str:
        """Return the CSS name of the token that an alias refers to."""
        return css_name(self._target_path(path), self._prefix)

    def _target_path(self, path: str) -> str:
        """Return the path of the token that an alias refers to.

        color.red.value    color.red, as in old Style Dictionary, unless a token is called `value`
        accent.$root       accent, which is the token that the group has for itself
        """
        is_token_called_value = False
        if path.endswith(".value"):
            is_token_called_value = isinstance(self.look_up(path.split(".")), dict)
        if not is_token_called_value:
            path = path.removesuffix(".value").removesuffix(".$value")
        return path.strip().removesuffix(".$root")

    def to_css(self, value: Any, refs_followed: int = 0) -> CssValue:
        """Return a JSON token's value as CSS.

        "{color.red}"                            var(--color-red)
        {"$ref": "#/color/red"}                  var(--color-red)
        {"$ref": "#/color/red/$value/alpha"}     the number that is written there
        {"colorSpace": "hsl", ...}               hsl(...)
        a shadow, or another compound value      ""
        """
        if isinstance(value, (str, int, float)):
            text = rgba_to_fade(str(value).strip())
            if "{" in text:
                text = BRACED_ALIAS.sub(lambda alias: f"var({self._alias_name(alias[1])})", text)
            return CssValue(text)
        if not isinstance(value, dict) or refs_followed > limits.ALIAS_HOPS:
            return CssValue("")
        if not _is_ref(value):
            return self._color_object_to_css(value)

        keys = split_json_pointer(value["$ref"])
        points_inside_a_value = "$value" in keys[:-1]
        if points_inside_a_value:
            return self.to_css(self.look_up(keys), refs_followed + 1)
        name = self._alias_name(".".join(keys))
        return CssValue(f"var({name})")

    def _color_object_to_css(self, value: dict[str, Any]) -> CssValue:
        """Return the CSS of a colour that is written as an object, or "" for any other object.

        {"colorSpace": "hsl", "components": [0, 100, 50]}    hsl(0 100 50 / 1)
        {"hex": "#f00", "alpha": 0.5}                        fade(#f00, 0.5)
        """
        hex_fallback = self._follow_refs(value.get("hex"))
        if not isinstance(hex_fallback, str):
            hex_fallback = ""
        components = self._follow_refs(value.get("components"))
        alpha = self._follow_refs(value.get("alpha", 1))
        if not isinstance(components, list):
            if hex_fallback:
                return CssValue(f"fade({hex_fallback}, {alpha})")
            return CssValue("")

        space = value.get("colorSpace")
        channels = " ".join(str(self._follow_refs(component)) for component in components)
        if space in _SPACES_WITH_A_FUNCTION:
            return CssValue(f"{space}({channels} / {alpha})", hex_fallback)
        return CssValue(f"color({space} {channels} / {alpha})", hex_fallback)

    def _follow_refs(self, value: Any) -> Any:
        """Return what a `{"$ref": ...}` points to in the end. Return any other value unchanged.

        A `$ref` that leads nowhere gives None. In a loop, the result is still a `$ref`.
        """
        for _ in range(limits.ALIAS_HOPS):
            if not _is_ref(value):
                break
            value = self.look_up(split_json_pointer(value["$ref"]))
        return value

    def apply_modifier(self, css: str, modifier: object) -> str:
        """Wrap a colour in the call that does what a Tokens Studio modifier does to it.

        {"type": "alpha", "value": 0.5} turns "red" into "fade(red, 0.5)", which computed.py works
        out. The other types are "lighten", "darken" and "mix". An unknown type gives a call that
        cannot be computed, so that the token is not taken for the unmodified colour.
        """
        from context_gates.tokens import color  # slow to import, and few tokens have a modifier

        def read_field(key: str) -> str:
            return self.to_css(get_nested(modifier, [key])).css

        operation = read_field("type")
        amount = read_field("value")
        space = read_field("space")
        if space == "p3":
            space = "display-p3"

        if operation == "alpha":
            return f"fade({css}, {amount})"
        if operation == "lighten":
            return f"studio-tone({space}, {css}, white, {amount})"
        if operation == "darken":
            return f"studio-tone({space}, {css}, black, {amount})"
        share = color.parse_channel(amount, full_scale=1)
        if operation == "mix" and share is not None:
            other_color = read_field("color")
            return f"color-mix(in {space}, {css}, {other_color} {share * 100:g}%)"
        # Nothing computes this call, so the token has no known colour.
        return f"studio({css})"


def _is_ref(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("$ref"), str)


def split_json_pointer(reference: str) -> list[str]:
    """Return the keys of a `$ref`: "base.json#/color/red" gives ["color", "red"]."""
    from urllib.parse import unquote  # slow to import, and few token files use `$ref`

    _, _, pointer = reference.partition("#")
    _, *keys = unquote(pointer).split("/")
    # In a JSON Pointer, "~1" means "/" and "~0" means "~".
    return [key.replace("~1", "/").replace("~0", "~") for key in keys]


def get_nested(value: Any, keys: Sequence[str | int]) -> Any:
    """Return `value[first key][second key]...`, or None if one of the keys is missing."""
    for key in keys:
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
            continue
        if isinstance(value, list):  # a `$ref` gives an index as text, such as "0"
            value = {str(index): item for index, item in enumerate(value)}
        if not isinstance(value, dict):
            return None
        value = value.get(str(key))
    return value
