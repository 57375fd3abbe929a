"""Colour values, in a form that makes exact matching a comparison."""

import colorsys
import math
import re
from functools import lru_cache
from typing import NamedTuple

from context_gates.tokens.named import HEX_BY_NAME

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(r"(rgba?|hsla?|hwb|lab|lch|oklab|oklch|color)\((.*)\)", re.DOTALL)
_NUMBER = r"([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)(%|deg|g?rad|turn)?"
_SPACES = r"srgb(?:-linear)?|display-p3|a98-rgb|prophoto-rgb|rec2020|xyz(?:-d50|-d65)?"
_DEGREES = {None: 1, "deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
_HUE = 0
#: What 100% is in each channel.
_SCALES: dict[str, tuple[float, ...]] = {
    "rgb": (255, 255, 255),
    "hsl": (_HUE, 100, 100),
    "hwb": (_HUE, 100, 100),
    "lab": (100, 125, 125),
    "lch": (100, 150, _HUE),
    "oklab": (1, 0.4, 0.4),
    "oklch": (1, 0.4, _HUE),
}
OPAQUE = 255


class Color(NamedTuple):
    #: "rgb" with 8-bit channels for all that converts by arithmetic, else the space as written.
    space: str
    channels: tuple[float, ...]
    #: In 8 bits, or None if it is not a literal.
    alpha: int | None = OPAQUE

    @property
    def opaque(self) -> "Color":
        return Color(self.space, self.channels)


@lru_cache(maxsize=4096)
def parse(written: str) -> Color | None:
    """The colour, if the text is one whose colour channels are all literal."""
    text = written.strip().lower()
    if found := _HEX.fullmatch(f"#{HEX_BY_NAME[text]}" if text in HEX_BY_NAME else text):
        digits = found[1] if len(found[1]) > 4 else "".join(digit * 2 for digit in found[1])
        red, green, blue, *alpha = bytes.fromhex(digits)
        return Color("rgb", (red, green, blue), *alpha)
    if found := _FUNCTION.fullmatch(text):
        return _function(found[1], found[2].strip())
    return None


def _function(name: str, arguments: str) -> Color | None:
    space = name.removesuffix("a")
    if name == "color":
        space, *rest = arguments.split(maxsplit=1) or [""]
        if not re.fullmatch(_SPACES, space):
            return None
        arguments = "".join(rest)
    parts = re.split(r"\s*[,/]\s*|\s+", arguments, maxsplit=3)
    if len(parts) < 3:
        return None
    scales = _SCALES.get(space, (1, 1, 1))
    numbers = [_channel(part, scale) for part, scale in zip(parts, scales, strict=False)]
    channels = [number for number in numbers if number is not None]
    if len(channels) < 3:
        return None
    alpha = _channel(parts[3], 1) if len(parts) > 3 and parts[3] else 1
    return _convert(space, channels)._replace(alpha=None if alpha is None else _byte(alpha))


def _channel(text: str, scale: float) -> float | None:
    found = re.fullmatch(_NUMBER, "0" if text == "none" else text[:40])
    if not found:
        return None
    number, unit = float(found[1]), found[2]
    if scale == _HUE:
        return number * _DEGREES[unit] % 360 if unit in _DEGREES else None
    return {None: number, "%": number * scale / 100}.get(unit)


def _convert(space: str, channels: list[float]) -> Color:
    first, second, third = channels
    if space == "rgb":
        fractions = [channel / 255 for channel in channels]
    elif space == "srgb":
        fractions = channels
    elif space == "hsl":
        fractions = [*colorsys.hls_to_rgb(first / 360, _unit(third / 100), _unit(second / 100))]
    elif space == "hwb":
        total = max(second + third, 100)
        white, black = second / total, third / total
        pure = colorsys.hls_to_rgb(first / 360, 0.5, 1)
        fractions = [channel * (1 - white - black) + white for channel in pure]
    else:
        space = "xyz-d65" if space == "xyz" else space
        return Color(space, tuple(round(channel, 6) for channel in channels))
    return Color("rgb", tuple(map(_byte, fractions)))


def _unit(fraction: float) -> float:
    return min(max(fraction, 0), 1)


def _byte(fraction: float) -> int:
    """Halves go up, as in browsers, also when floating point leaves them a hair short."""
    return math.floor(_unit(fraction) * 255 + 0.5 + 1e-9)
