"""The values that a script exports, as far as they can be told without running it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from context_gates.text import limits
from context_gates.text.errors import Unreadable
from context_gates.text.lines import CharOffsets, Lines
from context_gates.tokens.scan import script

if TYPE_CHECKING:
    from tree_sitter import Node

_START = "export default "
_WRAPPERS = r"(?:as|satisfies|parenthesized|non_null)_expression|return_statement"
#: Calls that give back what they are given: `createTheme({...})`, `Object.freeze({...})`.
_PASSING_CALLS = r"[Tt]heme$|[Cc]onfig$|\bfreeze$|^with[A-Z]"


class Imported(NamedTuple):
    """A value from elsewhere, by its dotted name."""

    name: str


class Members(dict[str, Any]):
    """An object that knows where its keys are."""

    def __init__(self) -> None:
        self.offsets: dict[str, int] = {}

    def put(self, key: str, value: object, offset: int) -> None:
        self[key], self.offsets[key] = value, offset


class Module:
    def __init__(self, path: str, text: str, *, is_expression: bool = False) -> None:
        self._path = path
        self._lines = Lines(text)
        self._shift = len(_START) if is_expression else 0
        self._data = (_START[: self._shift] + text).encode(errors="replace")
        self._root = script.parse("ts" if path.endswith("ts") else "tsx", self._data).root_node
        self._constants: dict[str, Any] = {}
        self._steps_left = limits.TOKEN_NODES

    def require_valid(self) -> None:
        node = self._root
        while inner := next((each for each in node.children if each.has_error), None):
            node = inner
        if self._root.has_error:
            place = self._place(node.start_byte)
            raise Unreadable(self._path, "the file has a syntax error", "correct it", *place)

    @cached_property
    def exports(self) -> Members:
        found = Members()
        for statement in self._root.named_children:
            for name, value in self._statement(statement):
                found.put(name, value, statement.start_byte)
        return found

    def place_of(self, *start: str) -> Callable[[Sequence[str | int]], tuple[int, int]]:
        """A way to find keys, counted from this export."""

        def place(keys: Sequence[str | int]) -> tuple[int, int]:
            value: Any = self.exports
            offset = 0
            for key in (*start, *keys):
                offset = value.offsets[str(key)] if isinstance(value, Members) else offset
                value = value[key]
            return self._place(offset)

        return place

    def _place(self, byte: int) -> tuple[int, int]:
        return self._lines.place(max(CharOffsets(self._data)(byte) - self._shift, 0))

    def _statement(self, node: "Node") -> Iterator[tuple[str, Any]]:
        """Notes the constants that it declares, and yields what it exports."""
        is_export = node.type == "export_statement"
        for inner in (node.child_by_field_name("declaration") or node).named_children:
            name = self._field(inner, "name")
            if inner.type == "variable_declarator":
                self._constants[name] = self._value(inner.child_by_field_name("value"), 0)
                yield from [(name, self._constants[name])] if is_export else ()
            elif inner.type == "export_clause":
                for each in inner.named_children:
                    own = self._field(each, "name")
                    yield self._field(each, "alias") or own, self._constants.get(own)
            elif target := re.match(r"(?:module\.)?exports\b\.?(\w*)$", self._field(inner, "left")):
                yield target[1] or "default", self._value(inner.child_by_field_name("right"), 0)
        if is_export and (default := node.child_by_field_name("value")):
            yield "default", self._value(default, 0)

    def _value(self, node: "Node | None", depth: int) -> Any:
        self._steps_left -= 1
        if self._steps_left < 0 or depth > limits.JSON_DEPTH:
            raise Unreadable(self._path, "its values are too many or too deep", "split the file")
        if node is None:
            return None
        inner = [each for each in node.named_children if each.type != "comment"]
        if node.type == "object":
            return self._object(inner, depth + 1)
        if node.type == "array":
            return [self._value(each, depth + 1) for each in inner]
        if node.type in ("member_expression", "subscript_expression"):
            return _member(self._value(inner[0], depth + 1), self._key(inner[-1]))
        if node.type in ("identifier", "shorthand_property_identifier"):
            return self._constants.get(self._text(node), Imported(self._text(node)))
        if passed := self._passed_on(node, inner):
            return self._value(passed, depth + 1)
        return self._scalar(node)

    def _passed_on(self, node: "Node", inner: list["Node"]) -> "Node | None":
        """The node whose value this one has."""
        if re.fullmatch(_WRAPPERS, node.type):
            return next(iter(inner), None)
        if node.type == "call_expression" and re.search(_PASSING_CALLS, self._text(inner[0])):
            return inner[-1].named_child(0) if inner[-1].named_child_count else None
        return None

    def _scalar(self, node: "Node") -> object:
        text = self._text(node)
        if node.type == "string" or (node.type == "template_string" and "${" not in text):
            return re.sub(r"\\(?:u([0-9a-fA-F]{4})|\r?\n|(.))", _unescaped, text[1:-1])
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
        return {"true": True, "false": False}.get(text)

    def _object(self, members: list["Node"], depth: int) -> Members:
        found = Members()
        for member in members:
            if member.type == "spread_element":
                spread = self._value(member.named_children[-1], depth)
                for key, value in spread.items() if isinstance(spread, Members) else ():
                    found.put(key, value, spread.offsets[key])
                continue
            value = member.child_by_field_name("value") or member
            name = self._key(member.child_by_field_name("key") or member)
            if name == "colors" and value.type == "arrow_function":  # as Tailwind allows
                value = _result(value)
            found.put(name, self._value(value, depth), member.start_byte)
        return found

    def _key(self, node: "Node") -> str:
        return str(self._scalar(node)) if node.type == "string" else self._text(node)

    def _field(self, node: "Node", name: str) -> str:
        return self._text(inner) if (inner := node.child_by_field_name(name)) else ""

    def _text(self, node: "Node") -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")


def _result(function: "Node") -> "Node":
    body = function.named_children[-1]
    return next((each for each in body.named_children if each.type == "return_statement"), body)


def _member(holder: object, key: str) -> object:
    if isinstance(holder, Imported):
        return Imported(f"{holder.name}.{key}")
    return dict(entries(holder)).get(key) if isinstance(holder, list) else get(holder, key)


def get(holder: object, key: str) -> Any:
    return holder.get(key) if isinstance(holder, dict) else None


def entries(holder: object) -> list[tuple[str, Any]]:
    if isinstance(holder, list):
        return [(str(index), item) for index, item in enumerate(holder)]
    return list(holder.items()) if isinstance(holder, dict) else []


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2] or ""
