"""The colour spaces of CSS Color 4. Each is one step away from another, and all lead to XYZ."""

import colorsys
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

Vector = Sequence[float]


class _Space(NamedTuple):
    base: str
    to_base: Callable[[Vector], Vector]
    from_base: Callable[[Vector], Vector]


def convert(channels: Vector, source: str, target: str) -> Vector:
    up, down = _way_to_xyz(source), _way_to_xyz(target)
    for name in (each for each in up if each not in down):
        channels = _SPACES[name].to_base(channels)
    for name in (each for each in reversed(down) if each not in up):
        channels = _SPACES[name].from_base(channels)
    return channels


def _way_to_xyz(name: str) -> list[str]:
    return [name, *_way_to_xyz(_SPACES[name].base)] if name in _SPACES else []


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _matrix(base: str, a: Vector, b: Vector, c: Vector) -> _Space:
    columns = _cross(b, c), _cross(c, a), _cross(a, b)
    determinant = _dot(a, columns[0])
    return _Space(
        base,
        lambda v: [_dot(row, v) for row in (a, b, c)],
        lambda v: [_dot(row, v) / determinant for row in zip(*columns, strict=True)],
    )


def _curve(base: str, gamma: float, offset: float = 0, knee: float = 0, slope: float = 1) -> _Space:
    """A power function, with a straight piece from zero to the knee."""

    def decode(x: float) -> float:
        return x / slope if x <= knee else ((x + offset) / (1 + offset)) ** gamma

    def encode(x: float) -> float:
        return x * slope if x <= knee / slope else (1 + offset) * x ** (1 / gamma) - offset

    return _Space(
        base,
        lambda v: [math.copysign(decode(abs(x)), x) for x in v],
        lambda v: [math.copysign(encode(abs(x)), x) for x in v],
    )


def _polar(base: str) -> _Space:
    return _Space(
        base,
        lambda v: (v[0], v[1] * math.cos(math.radians(v[2])), v[1] * math.sin(math.radians(v[2]))),
        lambda v: (v[0], math.hypot(v[1], v[2]), math.degrees(math.atan2(v[2], v[1])) % 360),
    )


def clip(channels: Vector) -> list[float]:
    return [min(max(channel, 0), 1) for channel in channels]


def _from_hsl(hsl: Vector) -> Vector:
    return colorsys.hls_to_rgb(hsl[0] / 360, *clip((hsl[2] / 100, hsl[1] / 100)))


def _to_hsl(rgb: Vector) -> Vector:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(round(x, 9) for x in clip(rgb)))
    return hue * 360, saturation * 100, lightness * 100


def _from_hwb(hwb: Vector) -> Vector:
    white, black = (each / max(hwb[1] + hwb[2], 100) for each in hwb[1:])
    return [channel * (1 - white - black) + white for channel in _from_hsl((hwb[0], 100, 50))]


def _to_hwb(rgb: Vector) -> Vector:
    return _to_hsl(rgb)[0], min(rgb) * 100, (1 - max(rgb)) * 100


_D50 = (0.3457 / 0.3585, 1, 0.2958 / 0.3585)
_KAPPA = 24389 / 27


def _from_lab(lab: Vector) -> Vector:
    y = (lab[0] + 16) / 116
    roots = zip((y + lab[1] / 500, y, y - lab[2] / 200), _D50, strict=True)
    return [white * (f**3 if f > 6 / 29 else (116 * f - 16) / _KAPPA) for f, white in roots]


def _to_lab(xyz: Vector) -> Vector:
    shares = (each / white for each, white in zip(xyz, _D50, strict=True))
    x, y, z = (s ** (1 / 3) if s > 8 / _KAPPA else (_KAPPA * s + 16) / 116 for s in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


_SPACES = {
    "srgb": _curve("srgb-linear", 2.4, 0.055, 0.04045, 12.92),
    "hsl": _Space("srgb", _from_hsl, _to_hsl),
    "hwb": _Space("srgb", _from_hwb, _to_hwb),
    "display-p3": _curve("display-p3-linear", 2.4, 0.055, 0.04045, 12.92),
    "a98-rgb": _curve("a98-rgb-linear", 563 / 256),
    "prophoto-rgb": _curve("prophoto-rgb-linear", 1.8, 0, 1 / 32, 16),
    "rec2020": _curve("rec2020-linear", 2.4),
    "lab": _Space("xyz-d50", _from_lab, _to_lab),
    "lch": _polar("lab"),
    "oklch": _polar("oklab"),
    "lms-cube-root": _curve("lms", 3),
    "srgb-linear": _matrix(
        "xyz-d65",
        (0.4123907993, 0.3575843394, 0.1804807884),
        (0.2126390059, 0.7151686788, 0.0721923154),
        (0.0193308187, 0.1191947798, 0.9505321522),
    ),
    "display-p3-linear": _matrix(
        "xyz-d65",
        (0.4865709486, 0.2656676932, 0.1982172852),
        (0.2289745641, 0.6917385218, 0.0792869141),
        (0.0, 0.0451133819, 1.0439443689),
    ),
    "a98-rgb-linear": _matrix(
        "xyz-d65",
        (0.5766690429, 0.1855582379, 0.1882286462),
        (0.2973449753, 0.6273635663, 0.0752914585),
        (0.0270313614, 0.0706888525, 0.9913375368),
    ),
    "rec2020-linear": _matrix(
        "xyz-d65",
        (0.6369580483, 0.1446169036, 0.1688809752),
        (0.262700212, 0.6779980715, 0.0593017165),
        (0.0, 0.028072693, 1.0609850577),
    ),
    "prophoto-rgb-linear": _matrix(
        "xyz-d50",
        (0.7977604897, 0.1351858372, 0.0313493496),
        (0.2880711282, 0.7118432178, 8.5654e-05),
        (0.0, 0.0, 0.8251046025),
    ),
    "xyz-d50": _matrix(
        "xyz-d65",
        (0.9554734215, -0.0230984549, 0.0632592432),
        (-0.0283697093, 1.0099953981, 0.0210414412),
        (0.0123140149, -0.0205076493, 1.3303659262),
    ),
    "oklab": _matrix(
        "lms-cube-root",
        (1.0, 0.3963377774, 0.2158037573),
        (1.0, -0.1055613458, -0.0638541728),
        (1.0, -0.0894841775, -1.291485548),
    ),
    "lms": _matrix(
        "xyz-d65",
        (1.2268798758, -0.5578149945, 0.2813910457),
        (-0.0405757452, 1.1122868033, -0.0717110581),
        (-0.0763729367, -0.4214933324, 1.5869240198),
    ),
}
