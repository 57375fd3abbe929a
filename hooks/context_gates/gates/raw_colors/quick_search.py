"""The quick search that rules out most files before any of them is parsed."""

import re

#: Matches in every colour literal, and in some other text too.
POSSIBLE_COLOR = re.compile(
    r"[#(](?:"  # it is quickest to search for one character, and then look back
    r"(?<=#)[0-9a-fA-F]{3,8}(?![0-9A-Za-z])"  # #fff
    r"|(?i:"
    r"(?<=rgb\(|hsl\(|hwb\(|lab\(|lch\()"
    r"|(?<=rgba\(|hsla\()"
    r"|(?<=color\()(?=\s*[a-z][\w-]+[\s_])"  # color(display-p3 1 0 0)
    r")(?!var\()"  # but not rgb(var(--a))
    r")"
)
