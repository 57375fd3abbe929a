"""Tokens in JSON: DTCG, legacy Style Dictionary and Tokens Studio."""

import re
from typing import Any, NamedTuple

from context_gates.text import limits
from context_gates.text.errors import Unreadable
from context_gates.tokens.definition import Definition, css_name, theme_of

_ALIAS = re.compile(r"\{([^{}]+)\}")

_FUNCTION_SPACES = ("hsl", "hwb", "lab", "lch", "oklab", "oklch")

Node = dict[str, Any]


class _Scope(NamedTuple):
    """Where a node stands, and what it inherits from the groups above it."""

    path: tuple[str, ...]
    labels: tuple[str, ...]
    kind: object = None
    deprecated: str | None = None


class Reader:
    def __init__(self, path: str, document: object, prefix: str, others: list[Any]) -> None:
        self._path = path
        self._document = document if isinstance(document, dict) else {}
        self._prefix = prefix
        self._roots = [self._document, *others]
        self._found: list[Definition] = []
        self._steps_left = limits.TOKEN_NODES

    def definitions(self, labels: list[str]) -> list[Definition]:
        document = self._document
        if "$themes" not in document and "$metadata" not in document:
            self._walk(document, _Scope((), tuple(labels)))
            return self._found
        # Tokens Studio: the top holds sets, whose names are no part of a token's name.
        for name, tokens in document.items():
            if not name.startswith("$") and isinstance(tokens, dict):
                self._walk(tokens, _Scope((), (*labels, *name.split("/"))))
        return self._found

    def _walk(self, node: Node, scope: _Scope) -> None:
        self._step(len(scope.path))
        node = self._extended(node, 0) if "$extends" in node else node
        is_legacy = _is_legacy_token(node)
        kind = node.get("type" if is_legacy else "$type", scope.kind)
        deprecated = _deprecation(node, is_legacy, scope.deprecated)
        if is_legacy or "$value" in node or "$ref" in node:
            path = ".".join(scope.path).removesuffix(".$root")
            name = css_name(path, self._prefix)
            value = node["value"] if is_legacy else node.get("$value", node)
            is_color = not kind or "color" in str(kind).lower()
            # Tokens Studio can darken or mix a value as it builds, and then this is not the colour.
            is_color = is_color and not _descend(node, ["$extensions", "studio.tokens", "modify"])
            for mode, each in (_modes(node) or {"": value}).items():
                css, fallback = self._css(each, 0) if is_color else ("", "")
                theme = theme_of(*scope.labels, mode)
                self._found.append(
                    Definition(name, css, theme, self._path, path, None, deprecated, fallback)
                )
        for key, inner in () if is_legacy else node.items():
            if isinstance(inner, dict) and (key == "$root" or not key.startswith("$")):
                self._walk(inner, _Scope((*scope.path, key), scope.labels, kind, deprecated))

    def _css(self, value: Any, hops: int) -> tuple[str, str]:
        """A colour value as CSS, and its hex fallback."""
        if isinstance(value, str):
            return _ALIAS.sub(lambda found: self._var(found[1]), value.strip()), ""
        if not isinstance(value, dict) or hops > limits.ALIAS_HOPS:
            return "", ""
        if isinstance(value.get("$ref"), str):
            steps = _steps(value["$ref"])
            if "$value" not in steps[:-1]:
                return self._var(".".join(step for step in steps if step != "$value")), ""
            return self._css(self._at(steps), hops + 1)
        fallback = self._literal(value.get("hex"))
        fallback = fallback if isinstance(fallback, str) else ""
        components = self._literal(value.get("components"))
        if not isinstance(components, list):
            return fallback, ""
        space = value.get("colorSpace")
        channels = " ".join(str(self._literal(each)) for each in components)
        body = f"{channels} / {self._literal(value.get('alpha', 1))}"
        return (
            f"{space}({body})" if space in _FUNCTION_SPACES else f"color({space} {body})",
            fallback,
        )

    def _var(self, path: str) -> str:
        return f"var({css_name(path.removesuffix('.value'), self._prefix)})"

    def _literal(self, value: Any) -> Any:
        """A part of a value, which may be a JSON Pointer to a part of another."""
        for _ in range(limits.ALIAS_HOPS):
            if isinstance(value, dict) and isinstance(value.get("$ref"), str):
                value = self._at(_steps(value["$ref"]))
        return value

    def _at(self, steps: list[str]) -> Any:
        found = (_descend(root, steps) for root in self._roots)
        return next((each for each in found if each is not None), None)

    def _extended(self, node: Node, hops: int) -> Node:
        target = node.get("$extends")
        target = target.get("$ref") if isinstance(target, dict) else target
        if not isinstance(target, str) or hops >= limits.ALIAS_HOPS:
            return node
        base = self._at(_steps(target) if "#" in target else target.strip("{}").split("."))
        if not isinstance(base, dict):
            return node
        return self._merged(self._extended(base, hops + 1), node)

    def _merged(self, base: Node, own: Node) -> Node:
        """Groups merge. A token replaces the one that it inherits."""
        self._step(0)
        merged = {**base, **own}
        for key in base.keys() & own.keys():
            if (
                isinstance(base[key], dict)
                and isinstance(own[key], dict)
                and "$value" not in own[key]
            ):
                merged[key] = self._merged(base[key], own[key])
        return merged

    def _step(self, depth: int) -> None:
        self._steps_left -= 1
        if self._steps_left < 0 or depth > limits.JSON_DEPTH:
            reason = f"its groups pass the limit of {limits.TOKEN_NODES:,}, or extend themselves"
            raise Unreadable(self._path, reason, "look for a loop in `$extends`, or split the file")


def _is_legacy_token(node: Node) -> bool:
    """A group may also have a member that is called `value`."""
    if "value" not in node or "$value" in node:
        return False
    value = node["value"]
    is_member = isinstance(value, dict) and any(
        isinstance(each, dict) and ("value" in each or "$value" in each)
        for each in (value, *value.values())
    )
    return isinstance(node.get("type"), str) or not is_member


def _deprecation(node: Node, is_legacy: bool, inherited: str | None) -> str | None:
    mark = node.get("$deprecated", node.get("deprecated") if is_legacy else None)
    if mark is None:
        return inherited
    return (
        mark if isinstance(mark, str) else str(node.get("deprecated_comment", "")) if mark else None
    )


def _modes(node: Node) -> Node | None:
    """Figma exporters keep a token's value for each theme under `$extensions`."""
    extensions = node.get("$extensions")
    if not isinstance(extensions, dict):
        return None
    holders = [extensions, *extensions.values()]
    found = (each.get("modes", each.get("mode")) for each in holders if isinstance(each, dict))
    return next((modes for modes in found if isinstance(modes, dict)), None)


def _steps(pointer: str) -> list[str]:
    from urllib.parse import unquote

    steps = unquote(pointer.partition("#")[2]).split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def _descend(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value
