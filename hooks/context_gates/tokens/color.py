"""Parses a CSS colour literal, in any colour space, into sRGB."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from context_gates.tokens import spaces
from context_gates.tokens.color_functions import COLOR_FUNCTION_NAME
from context_gates.tokens.named_colors import HEX_BY_NAME

#: A pattern for the spaces that `color(space r g b)` accepts.
COLOR_FUNCTION_SPACES = (
    r"(?:srgb|display-p3)(?:-linear)?|a98-rgb|prophoto-rgb|rec2020|xyz(?:-d50|-d65)?"
)

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_FUNCTION = re.compile(rf"({COLOR_FUNCTION_NAME}|color)\((.*)\)", re.DOTALL)
#: A number with an optional unit, such as "-1.5e2deg" or ".5%".
_NUMBER_WITH_UNIT = (
    r"(?P<number>[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,2})?)"
    r"(?P<unit>%|deg|g?rad|turn)?"
)
# These two keep absurd input from being slow, or from overflowing in a conversion.
_MAX_NUMBER_LENGTH = 40
_MAX_NUMBER = 1e9

_DEGREES_PER_UNIT = {None: 1, "deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
#: In the table below, this marks a channel that is an angle, and so takes no percentage.
_HUE = 0
#: What 100% means in each channel. In the spaces of `color()`, it means 1.
_FULL_SCALES: dict[str, tuple[float, ...]] = {
    "rgb": (255, 255, 255),
    "hsl": (_HUE, 100, 100),
    "hwb": (_HUE, 100, 100),
    "lab": (100, 125, 125),
    "lch": (100, 150, _HUE),
    "oklab": (1, 0.4, 0.4),
    "oklch": (1, 0.4, _HUE),
}
#: Palettes written in OKLCH, such as Tailwind's, reach this far outside sRGB, in linear light.
_GAMUT_MARGIN = 0.09

#: Red, green and blue in 8 bits each. Two colours match if these are equal.
Rgb8 = tuple[int, ...]


class Color(NamedTuple):
    """A colour in sRGB."""

    #: Each channel is from 0 to 1, or outside that range for a colour that sRGB cannot show.
    rgb: tuple[float, ...]
    #: None if it is not a literal, as in `rgb(0 0 0 / var(--alpha))`.
    alpha: float | None = 1

    @property
    def rgb8(self) -> Rgb8:
        """The channels in 8 bits, for comparing colours.

        A colour just outside sRGB is clipped, so that it matches the hex that people write for
        it. One far outside is not, so that it matches no sRGB colour.
        """
        is_outside_srgb = min(self.rgb) < 0 or max(self.rgb) > 1
        if is_outside_srgb:
            linear = spaces.convert(self.rgb, "srgb", "srgb-linear")
            is_just_outside = min(linear) >= -_GAMUT_MARGIN and max(linear) <= 1 + _GAMUT_MARGIN
            if is_just_outside:
                return tuple(map(to_byte, spaces.clip(self.rgb)))
        return tuple(map(to_byte, self.rgb))

    @property
    def alpha8(self) -> int | None:
        """The alpha in 8 bits, or None if it is not a literal."""
        if self.alpha is None:
            return None
        return to_byte(self.alpha)

    @property
    def hex(self) -> str:
        """The colour as "#rrggbb", without its alpha."""
        return "#" + bytes(map(to_byte, spaces.clip(self.rgb))).hex()


def to_byte(fraction: float) -> int:
    """Scale 0..1 to 0..255. A half is rounded up, as in browsers."""
    float_error = 1e-9  # a half may come out of a conversion slightly too small
    return math.floor(fraction * 255 + 0.5 + float_error)


@lru_cache(maxsize=4096)
def parse(written: str) -> Color | None:
    """Parse a colour such as "#f00", "red" or "oklch(63% 0.26 29)".

    Return None if the text is not a colour, or if one of its three channels is not a literal.
    """
    text = written.strip().lower()
    if text in HEX_BY_NAME:
        return _parse_hex(HEX_BY_NAME[text])
    if match := _HEX.fullmatch(text):
        return _parse_hex(match[1])
    if match := _FUNCTION.fullmatch(text):
        name, arguments = match.groups()
        return _parse_function(name, arguments.strip())
    return None


def _parse_hex(digits: str) -> Color:
    """Parse 3, 4, 6 or 8 hex digits."""
    if len(digits) in (3, 4):
        digits = "".join(digit * 2 for digit in digits)
    red, green, blue, *alpha = (byte / 255 for byte in bytes.fromhex(digits))
    return Color((red, green, blue), *alpha)


def _parse_function(name: str, arguments: str) -> Color | None:
    """Parse a colour function from its name and the text between its parentheses.

    The name gives the colour space, as in `hsl(0 100% 50%)`. The exception is `color()`, whose
    first argument does: `color(display-p3 1 0 0)`. Return None if the arguments are not valid.
    """
    if name != "color":
        return _parse_channels(name.removesuffix("a"), arguments)  # `rgba` is the same as `rgb`
    words = arguments.split(maxsplit=1)
    if len(words) != 2:
        return None
    space, channels = words
    if not re.fullmatch(COLOR_FUNCTION_SPACES, space):
        return None
    return _parse_channels(space, channels)


def _parse_channels(space: str, text: str) -> Color | None:
    """Parse three channels and an optional alpha, such as "0 0 0 / 50%" or "0, 0, 0, .5".

    `space` is their colour space, such as "hsl", and the result is converted to sRGB. Return None
    if a channel is missing or is no number.
    """
    parts = re.split(r"\s*[,/]\s*|\s+", text, maxsplit=3)
    if len(parts) < 3:
        return None
    alpha_text = ""
    if len(parts) == 4:
        alpha_text = parts.pop()

    channels = []
    for part, full_scale in zip(parts, _FULL_SCALES.get(space, (1, 1, 1)), strict=True):
        channel = parse_channel(part, full_scale)
        if channel is None:
            return None
        channels.append(channel)

    rgb: spaces.Vector
    if space == "rgb":
        rgb = spaces.clip([channel / 255 for channel in channels])
    else:
        rgb = spaces.convert(channels, space, "srgb")
    return Color(tuple(rgb), _parse_alpha(alpha_text))


def _parse_alpha(text: str) -> float | None:
    """Return an alpha from 0 to 1. It is 1 if the text is empty, and None if it is no number."""
    if not text:
        return 1
    alpha = parse_channel(text, full_scale=1)
    if alpha is None:
        return None
    return min(max(alpha, 0), 1)


def parse_channel(text: str, full_scale: float) -> float | None:
    """Parse one number of a colour. Return None if it is no number, or has the wrong unit.

    `full_scale` is what 100% means: with 255, "50%" gives 127.5 and "40" gives 40. The special
    scale `_HUE` means an angle, which is returned in degrees: "0.5turn" gives 180. CSS's keyword
    "none" counts as 0.
    """
    if text == "none":
        text = "0"
    match = re.fullmatch(_NUMBER_WITH_UNIT, text[:_MAX_NUMBER_LENGTH])
    if not match:
        return None
    number = min(max(float(match["number"]), -_MAX_NUMBER), _MAX_NUMBER)
    unit = match["unit"]
    if full_scale == _HUE:
        if unit not in _DEGREES_PER_UNIT:
            return None
        return number * _DEGREES_PER_UNIT[unit] % 360
    if unit is None:
        return number
    if unit == "%":
        return number * full_scale / 100
    return None
