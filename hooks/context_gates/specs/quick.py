"""A fast way to see that a spec is valid, as nearly all are.

It knows only the common keywords, and answers "certainly valid" or "ask jsonschema". It never
reports anything, so whatever it does not know costs time and nothing else.
"""

from collections.abc import Callable, Mapping
from typing import Any

from context_gates.specs import patterns
from context_gates.text import limits

_TYPES = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
    "array": (list,),
    "object": (dict,),
}
_ANNOTATIONS = {"$schema", "$id", "$defs", "$comment", "definitions"}
_ANNOTATIONS |= {"title", "description", "default", "examples"}


def is_certainly_valid(
    value: object, schema: object, targets: Mapping[int, Any], size: int
) -> bool:
    return _Pass(targets, limits.REF_STEPS_PER_VALUE * size).accepts(value, schema, 0)


def _has_type(value: object, wanted: str | list[str]) -> bool:
    names = [wanted] if isinstance(wanted, str) else wanted
    return any(type(value) in _TYPES[name] for name in names)


#: The keywords without subschemas. One that is about another type than the value's passes.
_ASSERTIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "type": _has_type,
    "enum": lambda value, allowed: isinstance(value, str) and value in allowed,
    "const": lambda value, allowed: isinstance(value, str) and value == allowed,
    "required": lambda value, keys: not isinstance(value, dict) or value.keys() >= set(keys),
    "pattern": lambda value, pattern: not isinstance(value, str) or patterns.search(pattern, value),
    "minLength": lambda value, least: not isinstance(value, str) or len(value) >= least,
    "maxLength": lambda value, most: not isinstance(value, str) or len(value) <= most,
    "minItems": lambda value, least: not isinstance(value, list) or len(value) >= least,
    "maxItems": lambda value, most: not isinstance(value, list) or len(value) <= most,
    "minProperties": lambda value, least: not isinstance(value, dict) or len(value) >= least,
}


class _Pass:
    def __init__(self, targets: Mapping[int, Any], steps: int) -> None:
        self._targets = targets
        self._steps_left = steps

    def accepts(self, value: Any, schema: Any, depth: int) -> bool:
        self._steps_left -= 1
        if not isinstance(schema, dict) or self._steps_left < 0 or depth > limits.JSON_DEPTH:
            return schema is True
        for keyword, argument in schema.items():
            if keyword in _ASSERTIONS:
                if not _ASSERTIONS[keyword](value, argument):
                    return False
            elif keyword not in _ANNOTATIONS and not self._applies(
                keyword, value, schema, depth + 1
            ):
                return False
        return True

    def _applies(self, keyword: str, value: Any, schema: Any, depth: int) -> bool:
        argument = schema[keyword]
        if keyword == "$ref":
            return self.accepts(value, self._targets.get(id(schema)), depth)
        if keyword in ("allOf", "anyOf"):
            verdicts = (self.accepts(value, part, depth) for part in argument)
            return all(verdicts) if keyword == "allOf" else any(verdicts)
        if keyword == "items":
            items = value if isinstance(value, list) else ()
            return all(self.accepts(item, argument, depth) for item in items)
        members = value.items() if isinstance(value, dict) else ()
        if keyword == "properties":
            return all(self.accepts(v, argument[k], depth) for k, v in members if k in argument)
        if keyword == "additionalProperties":
            named = schema.get("properties", ())
            return all(self.accepts(v, argument, depth) for k, v in members if k not in named)
        return False
