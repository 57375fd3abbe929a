"""Finds colour literals in strings and attributes, where `#123` may also be an issue or an id.

A string such as "1px solid #123" is reported because it looks like CSS. For a bare "#123", the
name that the string is given to decides.
"""

import re
from collections.abc import Iterator

from context_gates.gates.raw_colors import values
from context_gates.gates.raw_colors.quick_search import POSSIBLE_COLOR
from context_gates.gates.raw_colors.usage import StringUsage
from context_gates.gates.raw_colors.values import ColorSpan
from context_gates.tokens.named_colors import HEX_BY_NAME
from context_gates.tokens.scan import css, markup
from context_gates.tokens.scan.fragments import Fragment


def _word_set(listed: str) -> frozenset[str]:
    """Return the words of a list that is separated by spaces."""
    return frozenset(listed.split())


# A string that is given to a name with one of these words is a colour.
_COLOR_NAMES = _word_set(
    "accent background bg bgcolor border color colors colour colours fg fill foreground gradient "
    "hex ink outline palette shade shadow stroke swatch swatches tint"
)
# A string that is given to one of these names is an address or a selector.
_ADDRESS_NAMES = _word_set(
    "$ anchor anchors closest el fragment hash href id ids import jquery locator matches navigate "
    "path pathname queryselector redirect require route selector selectors sha src uri url"
)
_ADDRESS_ATTRIBUTES = re.compile(r"aria-.*|.*target|to|for|alt|title|placeholder|usemap|name|list")
_SELECTOR_CALLS = re.compile(
    r"querySelector(?:All)?|getElementById|\$\$?(?:eval)?|find|select|mount"
)
# These take colours (`label: "#666"`), but more often numbers (`label: "#1024"`).
_NUMBER_NAMES = _word_set(
    "bug caption channel code commit describe description invoice issue issues it key label log "
    "message name no num number order pr rank ref reference tag tags test text ticket title value"
)
# Words that are also valid hex colours, as in the link `#feed`.
_HEX_WORDS = _word_set(
    "abba accede ace add added babe bad bead beaded bed bedded bee beef cab cad cafe dab dad dead "
    "deaf dec decade deed def deface efface fab facade face fad fade feb fed fee feed"
)
# Words that can be in a CSS value beside a colour.
_CSS_KEYWORDS = HEX_BY_NAME.keys() | _word_set(
    "at auto bottom center circle closest-corner closest-side contain cover currentcolor dashed "
    "dotted double ellipse farthest-corner farthest-side from groove hsl important in inset lab "
    "lch left medium no-repeat none oklab oklch outset repeat ridge right solid srgb thick thin to "
    "top underline url wavy"
)

# `<style`, or a tag with an attribute such as `<path fill=`.
_MARKUP_START = re.compile(r"<(?:style\b|[A-Za-z][\w:-]*\s[^<>=]{0,200}=)")
# The start of a declaration whose property can take a colour.
_COLOR_PROPERTY = re.compile(
    r"[\s$]*(?:"
    r"--[\w$-]+"  # any custom property
    r"|[a-z-]*(?:color|shadow|filter)"  # caret-color, box-shadow
    r"|(?:-[a-z]+-)?"  # a vendor prefix, and then a family such as border or border-top
    r"(?:background|border|outline|fill|stroke|mask|column-rule"
    r"|text-(?:decoration|emphasis|stroke))[a-z$-]*"
    r")\s*:",
    re.IGNORECASE,
)
# `fill="#fff"` in a string that holds only a piece of a tag.
_COLOR_ATTRIBUTE = re.compile(r"""\b(?P<name>fill|stroke|color)= ?["'](?P<value>[^"']*)""")
# A Tailwind class with a value in brackets. With a `:` after it, it would be a variant.
_TAILWIND_CLASS = re.compile(
    r"(?<![\w-])(?P<utility>[\w-]+)-\[(?P<value>[^\s\[\]]+)\](?!:)"  # bg-[#fff]
    r"|(?<![^\s:!])\[(?P<declaration>[\w-]+:[^\s\[\]]+)\](?!:)"  # [color:#fff]
)
# Text that is found in CSS values, and hardly anywhere else.
_TYPICAL_OF_CSS = re.compile(
    r"\d(?:px|r?em|%|deg|pt|v[wh])(?![a-z])"  # a number with a unit
    r"|\b(?:solid|dashed|dotted|inset|url|0 0)\b|!important"
    r"|\bto (?:top|bottom|left|right)\b"  # a gradient's direction
    r"|(?:gradient|var|mix|light-dark|shadow|rgba?|hsla?|hwb|lab|lch|color)\(",
    re.IGNORECASE,
)
_WORD_OR_ODD_CHARACTER = re.compile(
    r"(?<![\w.$-])[^\W\d_][\w-]*(?![\w(-])"  # a word, but not a unit or a function's name
    r"|[^\w\s#$%(),./*+!;-]"  # a character that CSS values do not use
)
# One word of a name such as `borderRGBColor` or `border_color`. jQuery's `$` counts as a word.
_WORD_IN_NAME = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\$"


def holds_markup(text: str) -> bool:
    """Return whether a string holds HTML or SVG.

    An image in a data URL does not count, because it cannot use a token.
    """
    start = _MARKUP_START.search(text)
    if start is None:
        return False
    return "data:image" not in text[: start.start()]


def split_as_markup(string: Fragment) -> Iterator[Fragment]:
    """Read a string as HTML, and yield the fragments in it that may have a colour."""
    html = Fragment("html", string.offset, string.text)
    return markup.find_fragments(html, POSSIBLE_COLOR)


def find_colors(text: str, usage: StringUsage) -> list[ColorSpan]:
    """List the colours in a string, with their offsets in it.

    The string is read as the first of these that it looks like: Tailwind classes, HTML attributes,
    CSS declarations, or one CSS value. `usage.name` is the variable, key or attribute that the
    string is given to. It helps to tell `color = "#abc"` from `href = "#abc"`.
    """
    # Tailwind classes: "p-2 bg-[#fff]"
    if in_classes := _find_in_tailwind_classes(text):
        return in_classes

    # Attributes: ' fill="#fff"'. Those in a data URL belong to an image, which has no tokens.
    if "data:" not in text and _COLOR_ATTRIBUTE.search(text):
        return _find_in_attributes(text)

    # Declarations: "color: #fff; top: 0"
    is_known_to_be_css = usage.name.lower() in ("style", "csstext")
    if is_known_to_be_css and ":" in text:
        return list(values.find_in_stylesheet(text, "css"))
    masked = css.mask(text, "css")
    if ":" in masked:
        return _find_in_declarations(masked)

    # One value: "1px solid #fff" or "#fff"
    spans = list(values.find_in_value(masked, 0, len(masked), usage.name))
    if not spans or _is_link_or_selector(usage):
        return []
    if _is_css_value(text, masked, spans, usage.name):
        return spans
    return []


def _find_in_tailwind_classes(text: str) -> list[ColorSpan]:
    """List the colours in classes such as `bg-[#fff]` and `[color:#fff]`."""
    if "[" not in text:
        return []
    spans = []
    for match in _TAILWIND_CLASS.finditer(text):
        if match["utility"]:
            target = match["utility"]  # the `bg` of `bg-[#fff]` says what gets the colour
            group = "value"
        else:
            target = ""  # `[color:#fff]` names its property inside the brackets
            group = "declaration"
        masked = css.mask(match[group].replace("_", " "), "css")  # `_` is Tailwind's space
        offset = match.start(group)
        for span in values.find_in_value(masked, 0, len(masked), target):
            spans.append(span._replace(start=offset + span.start, end=offset + span.end))
    return spans


def _find_in_attributes(text: str) -> list[ColorSpan]:
    """List the colours in `fill`, `stroke` and `color` attributes, as in ' fill="#fff"'."""
    spans: list[ColorSpan] = []
    for attribute in _COLOR_ATTRIBUTE.finditer(text):
        start, end = attribute.span("value")
        spans += values.find_in_value(text, start, end, attribute["name"])
    return spans


def _find_in_declarations(masked: str) -> list[ColorSpan]:
    """List the colours in declarations such as `color: #123`.

    `Fixes: #123` has the same form, so the property must be one that takes a colour. `masked` is
    the string with its CSS comments, quoted parts and URLs blanked out.
    """
    spans: list[ColorSpan] = []
    for statement in css.split_statements(masked, "css"):
        if not statement.opens_block and _COLOR_PROPERTY.match(statement.text):
            spans += values.find_in_value(masked, statement.start, statement.end)
    return spans


def _is_link_or_selector(usage: StringUsage) -> bool:
    """Return whether the name that a string is given to shows it to be a link or a selector.

    `href="#abc"`, `querySelector("#abc")` and, by its last word, `sectionId = "#abc"` all do.
    """
    name = usage.name
    if usage.is_attribute and _ADDRESS_ATTRIBUTES.fullmatch(name):
        return True
    if name.lower() in _ADDRESS_NAMES or _SELECTOR_CALLS.fullmatch(name):
        return True
    words = _split_name(name)
    return bool(words) and words[-1] in _ADDRESS_NAMES


def _is_css_value(text: str, masked: str, spans: list[ColorSpan], name: str) -> bool:
    """Return whether a string is a CSS value like "1px solid #123", and not like "see #123".

    `masked` is `text` with its comments, quoted parts and URLs blanked out. `spans` are the
    possible colours in it, and `name` is what the string is given to. The steps are:
    - A word that is no CSS keyword, such as "see", rules it out.
    - Something typical of CSS, such as "1px" or "rgb(", makes it a value.
    - Otherwise it must hold nothing but hex colours, each more likely a colour than a number or an
      id.
    """
    rest = _remove_spans(masked, spans)  # "1px solid #123" leaves "1px solid"
    for word in _WORD_OR_ODD_CHARACTER.findall(rest):
        if word.lower() not in _CSS_KEYWORDS:
            return False
    if _TYPICAL_OF_CSS.search(masked):
        return True

    has_blanked_parts = masked != text
    has_only_hex_colors = not has_blanked_parts and not rest.strip(" \t\r\n,;")
    if not has_only_hex_colors:
        return False
    could_be_selectors = len(spans) > 1 and ";" not in rest  # "#abc, #def"
    for span in spans:
        digits = masked[span.start : span.end].removeprefix("#").lower()
        if not _is_lone_hex_a_color(digits, name, could_be_selectors=could_be_selectors):
            return False
    return True


def _remove_spans(text: str, spans: list[ColorSpan]) -> str:
    """Return the text with one space in place of each span."""
    kept_parts = []
    position = 0
    for span in spans:
        kept_parts.append(text[position : span.start])
        position = span.end
    kept_parts.append(text[position:])
    return " ".join(kept_parts)


def _is_lone_hex_a_color(digits: str, name: str, *, could_be_selectors: bool) -> bool:
    """Guess whether a "#123" with no CSS around it is a colour, or else a number or an id.

    `digits` is the text after the `#`, and `name` is what the string is given to. The first rule
    that applies decides:
    - Under a name such as `borderColor`, it is a colour.
    - A word such as "#feed" is not, and nor is a short form in what may be a list of selectors.
    - With a letter or a leading zero, or as a grey such as "#666", it is a colour.
    - Four digits are a number. Any other digits are a colour, unless the name is like `issue`.
    """
    name_words = _split_name(name)
    if _COLOR_NAMES.intersection(name_words):
        return True
    if digits in _HEX_WORDS:
        return False
    if could_be_selectors and _is_short_hex(digits):
        return False

    could_be_number = digits.isdigit() and not digits.startswith("0")
    if not could_be_number or _is_grey(digits):
        return True
    if len(digits) == 4:
        return False  # "#1024" is far more often a number than a colour with an alpha
    return not _NUMBER_NAMES.intersection(name_words)


def _is_short_hex(digits: str) -> bool:
    """Return whether a hex colour has one digit for each channel, as "f00" and "f008" have."""
    return len(digits) < len("rrggbb")


def _is_grey(digits: str) -> bool:
    """Return whether red, green and blue are equal, as in "666" and "121212"."""
    if _is_short_hex(digits):
        red, green, blue = digits[0], digits[1], digits[2]
    else:
        red, green, blue = digits[0:2], digits[2:4], digits[4:6]
    return red == green == blue


def _split_name(name: str) -> list[str]:
    """Return the words of a name in lower case: `borderColor` gives ["border", "color"]."""
    return [word.lower() for word in re.findall(_WORD_IN_NAME, name)]
