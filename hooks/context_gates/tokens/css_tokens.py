"""Tokens in style sheets: custom properties, and Sass and Less variables."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from context_gates.tokens.definition import SCHEMES, Definition, Layer, theme_of
from context_gates.tokens.scan import css

_DECLARATION = re.compile(r"\s*((?:--|\$|@)[\w-]+)\s*:(.*)", re.DOTALL)
_MARKER = re.compile(r"/(?:\*+|/)\s*@(primitive|semantic)\b")
_FLAGS = re.compile(r"!\s*(?:default|global|important)")
_INTERPOLATED = re.compile(r"\$\(([^()]*)\)")
_NAMESPACE = re.compile(r"(?<![\w-])[\w-]+\.(?=\$)")
_NOISE = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*|:not\([^)]*\)?", re.DOTALL)
_BASE_SELECTOR = re.compile(r"(?:^|,)\s*(?::root|:host|html|body|\*)\s*(?:,|$)")
_LABEL = re.compile(r"""[.#]([A-Za-z][\w-]*)|(?:=\s*["']?|scheme:\s*)([\w-]+)|\[([\w-]+)\]""")
_MOST_LABELS = 16


def definitions(path: str, text: str, syntax: str, labels: list[str]) -> Iterator[Definition]:
    markers = list(_MARKER.finditer(text))
    marker_offsets = [marker.start() for marker in markers]
    seen: set[str] = set()
    scopes = [labels]
    theme = theme_of(*labels)
    for statement in css.statements(css.mask(text, syntax), syntax):
        end = statement.start + len(statement.text)
        found = _DECLARATION.match(statement.text) if statement.end_mark != "{" else None
        if found and "!default" in found[2] and found[1] in seen:
            found = None
        if found and (found[1].startswith("--") or len(scopes) == 1):  # inner variables are local
            marked = bisect_right(marker_offsets, statement.start + found.start(1))
            layer = _layer(markers[marked - 1][1]) if marked else None
            seen.add(found[1])
            value = _plain(found[2])
            yield from _by_scheme(Definition(found[1], value, theme, path, layer=layer))
        if statement.end_mark == "{":
            scopes.append([*scopes[-1], *_labels(text[statement.start : end])][:_MOST_LABELS])
        elif statement.end_mark == "}" and len(scopes) > 1:
            scopes.pop()
        if statement.end_mark in ("{", "}"):
            theme = theme_of(*scopes[-1])


def _layer(marker: str) -> Layer:
    return "semantic" if marker == "semantic" else "primitive"


def _plain(value: str) -> str:
    value = " ".join(_FLAGS.sub("", value).split())
    return _NAMESPACE.sub("", _INTERPOLATED.sub(r"\1", value))


def _labels(prelude: str) -> list[str]:
    """What a selector or an at-rule says about the theme."""
    prelude = _NOISE.sub("", prelude).strip()
    if _BASE_SELECTOR.search(prelude):
        return []
    labels = ["".join(groups) for groups in _LABEL.findall(prelude.partition(",")[0])]
    is_condition = prelude.startswith(("@media", "@supports", "@mixin", "@variant"))
    return labels or ([prelude.partition(" ")[2]] if is_condition else [])


def _by_scheme(definition: Definition) -> Iterator[Definition]:
    halves = _arguments(definition.value) if definition.value.startswith("light-dark(") else []
    if len(halves) != 2:
        yield definition
        return
    for scheme, value in zip(("light", "dark"), halves, strict=True):
        yield definition._replace(value=value, theme=(definition.theme - SCHEMES) | {scheme})


def _arguments(call: str) -> list[str]:
    found, depth, start = [], 0, call.index("(") + 1
    for mark in re.finditer(r"[(),]", call):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0 or (depth == 1 and mark[0] == ","):
            found.append(call[start : mark.start()].strip())
            start = mark.end()
    return found
