"""Seeded property tests of JSON positions, and of the quick check against jsonschema."""

import json

from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from context_gates.specs import quick
from context_gates.text import jsonfile


def soup(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


def nested(leaves, keys):
    return st.recursive(
        leaves,
        lambda x: st.lists(x, max_size=3) | st.dictionaries(keys, x, max_size=3),
        max_leaves=8,
    )


@given(
    nested(st.none() | st.integers() | st.text(), st.text()),
    st.sampled_from([None, 1]),
    st.booleans(),
)
def test_each_json_value_is_at_its_place(value, indent, ensure_ascii):
    text = json.dumps(value, indent=indent, ensure_ascii=ensure_ascii)
    file = jsonfile.parse("a.json", text)
    for pointer, inner in jsonfile.walk(value):
        line, column = file.place(pointer)
        rest = "\n".join(text.split("\n")[line - 1 :])[column - 1 :]
        assert json.JSONDecoder().raw_decode(rest)[0] == inner


@given(soup(*'{}[]:,"\\ \n10-.e', '"a"', "true", "/"))
def test_the_json_scanner_refuses_what_the_standard_parser_refuses(text):
    try:
        json.loads(text)
    except ValueError:
        try:
            jsonfile.parse("a.json", text)
        except jsonfile.InvalidJson as error:
            assert 1 <= error.line <= text.count("\n") + 1
        else:
            raise AssertionError("accepted") from None
    else:
        assert jsonfile.parse("a.json", text).place(()) >= (1, 1)


KEYS = st.sampled_from("ab")
SCHEMAS = st.recursive(
    st.booleans()
    | st.sampled_from(
        [{"type": name} for name in ("string", "integer", "number", "object", "array")]
    )
    | st.sampled_from(
        [{"enum": ["a", 1]}, {"const": "a"}, {"required": ["a"]}, {"minLength": 1}, {"maxItems": 1}]
    ),
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            "properties": st.dictionaries(KEYS, inner),
            "anyOf": st.lists(inner, min_size=1, max_size=2),
            **dict.fromkeys(("items", "additionalProperties", "not"), inner),
        },
    ),
    max_leaves=5,
)


@given(SCHEMAS, st.lists(nested(st.sampled_from(["", "a", 1, 1.5, True, None]), KEYS), max_size=5))
def test_the_quick_check_accepts_nothing_that_jsonschema_refuses(schema, values):
    accepted = [value for value in values if quick.is_certainly_valid(value, schema, {}, 100)]
    assert all(map(Draft202012Validator(schema).is_valid, accepted))
