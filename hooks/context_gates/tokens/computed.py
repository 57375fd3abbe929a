"""Colours that are made from others: `color-mix()`, and what build tools do to a token."""

import re

from context_gates.tokens import color, spaces
from context_gates.tokens.color import Color
from context_gates.tokens.scan import css

_MOST_NESTING = 20
#: For each polar space, where the hue is.
_HUES = {"hsl": 0, "hwb": 0, "lch": 2, "oklch": 2}
_METHOD = rf"in ({color.SPACES}|hsl|hwb|(?:ok)?l(?:ab|ch))(?: shorter hue)?"


def value(text: str) -> Color | None:
    """The colour, if the text has no alias left and every part of it is known."""
    found = color.parse(text)
    if found and found.alpha is not None:
        return found
    if not text.endswith(")") or text.count("(") > _MOST_NESTING:
        return None
    function = _FUNCTIONS.get(text.partition("(")[0].lower())
    return function(css.arguments(text)) if function else None


def _fade(arguments: list[str]) -> Color | None:
    """`fade(colour, alpha)`: Less's name for the `rgba(#000, 0.5)` of Sass and Tokens Studio."""
    base = value(arguments[0]) if len(arguments) == 2 else None
    if base is None:
        return value(f"rgba({', '.join(arguments)})")
    veil = value(f"rgba(0, 0, 0, {arguments[1]})")
    return veil and base._replace(alpha=veil.alpha)


def _color_mix(arguments: list[str]) -> Color | None:
    method = re.fullmatch(_METHOD, arguments[0]) if len(arguments) == 3 else None
    if not method:
        return None
    (first, own), (second, other) = map(_with_share, arguments[1:])
    if own is None:
        own = 0.5 if other is None else 1 - other
    total = 1 if other is None else own + other
    if not first or not second or total <= 0:
        return None
    mixed = _mix(method[1], first, second, own / total)
    return mixed._replace(alpha=(mixed.alpha or 0) * min(total, 1))


def _with_share(text: str) -> tuple[Color | None, float | None]:
    share = re.search(r"^[\d.]+% | [\d.]+%$", text)
    if not share:
        return value(text), None
    rest = text[: share.start()] + text[share.end() :]
    return value(rest), color.channel(share[0].strip(), 1)


def _mix(space: str, first: Color, second: Color, share: float) -> Color:
    """With premultiplied alpha, and the shorter way round the hues. A grey has no hue."""
    weight = (first.alpha or 0) * share
    alpha = weight + (second.alpha or 0) * (1 - share)
    weight = weight / alpha if alpha else share
    a, b = (spaces.convert(each.rgb, "srgb", space) for each in (first, second))
    mixed = [x * weight + y * (1 - weight) for x, y in zip(a, b, strict=True)]
    if (hue := _HUES.get(space)) is not None:
        start = b[hue] if _is_grey(first) else a[hue]
        turn = 0 if _is_grey(second) else (b[hue] - start + 180) % 360 - 180
        mixed[hue] = (start + turn * (1 - share)) % 360
    return Color(tuple(spaces.convert(mixed, space, "srgb")), alpha)


def _is_grey(each: Color) -> bool:
    return max(each.rgb) - min(each.rgb) < 1e-5


def _studio_tone(arguments: list[str]) -> Color | None:
    """`studio-tone(space, colour, white or black, amount)` lightens or darkens as Tokens Studio."""
    if len(arguments) != 4 or not re.fullmatch(_METHOD, f"in {arguments[0]}"):
        return None
    space, base, pole = arguments[0], value(arguments[1]), value(arguments[2])
    amount = color.channel(arguments[3], 1)
    if not base or not pole or amount is None:
        return None
    if space != "hsl":
        return _mix(space, Color(base.rgb), pole, 1 - amount)._replace(alpha=base.alpha)
    hue, saturation, lightness = spaces.convert(base.rgb, "srgb", "hsl")
    lightness += (pole.rgb[0] * 100 - lightness) * amount
    return Color(tuple(spaces.convert((hue, saturation, lightness), "hsl", "srgb")), base.alpha)


_FUNCTIONS = {"color-mix": _color_mix, "fade": _fade, "studio-tone": _studio_tone}
