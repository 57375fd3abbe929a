"""Each mistake is one finding, and it names the value to write."""

import pytest

from support import place

STATUS = {"type": "string", "enum": ["beta", "ready"]}


def record(required=(), **properties):
    return {
        "type": "object",
        "properties": properties,
        "required": [*required],
        "additionalProperties": False,
    }


SHAPES = {
    "$defs": {
        "link": record(["kind", "href"], kind={"const": "link"}, href={"type": "string"}),
        "button": record(["kind", "size"], kind={"const": "button"}, size={"type": "integer"}),
    },
    "oneOf": [{"$ref": "#/$defs/link"}, {"$ref": "#/$defs/button"}],
}
BY_KEYS = {
    "anyOf": [
        {"type": "string"},
        record(["src"], src={}, alt={"type": "string"}),
        record(["icon"], icon={}),
    ]
}
NESTED = {
    "oneOf": [SHAPES["oneOf"][0], {"oneOf": [SHAPES["oneOf"][1], record(["x"], x={})]}],
    "$defs": SHAPES["$defs"],
}
SIZES = {
    "anyOf": [
        record(["href"], href={}, size={"enum": ["s"]}),
        record(["on"], on={}, size={"enum": ["l"]}),
    ]
}
COMPOSED = {
    "allOf": [{"properties": {"status": STATUS, "name": {}}}],
    "unevaluatedProperties": False,
}


def test_a_near_miss_has_its_place_the_allowed_values_and_the_likely_one(repo):
    spec = '{\n  "name": "é",\n  "status": "redy"\n}'
    repo.stage({"spec.schema.json": record(name={}, status=STATUS), "a.spec.json": spec})
    finding = repo.only("spec-json")
    assert place(finding) == (3, 13)
    assert (
        finding["message"]
        == '$.status: found "redy", expected "beta" or "ready"; did you mean "ready"?'
    )


@pytest.mark.parametrize(
    ("schema", "spec", "message"),
    [
        (
            record(["status"], status=STATUS),
            {"staus": "beta"},
            '$.staus: unknown key "staus"; did you mean "status"?',
        ),
        ({"required": ["status"]}, {"Status": 1}, 'did you mean "status"?'),
        (record(status=STATUS), {"zzz": 1}, 'unknown key "zzz"; the keys are "status"'),
        (record(["status"], status=STATUS), {}, '"status" is missing; it takes "beta" or "ready"'),
        (record(status=STATUS), {"status": 1}, 'found 1, expected "beta" or "ready"'),
        (record(a={"type": "boolean"}), {"a": "true"}, "did you mean true?"),
        (record(a={"items": {"maximum": 3}}), {"a": [1, 4]}, "$.a[1]: found 4, expected at most 3"),
        (record(a={"minItems": 1}), {"a": []}, "found 0 items, expected at least 1 item"),
        (record(a=False), {"a": 1}, "$.a: found 1, but no value is allowed"),
        ({"uniqueItems": True}, ["a", "b", "a"], 'item 2 repeats "a"'),
        ({"propertyNames": {"pattern": "^a"}}, {"b c": 1}, '$["b c"]: as a key, found "b c"'),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, '"a" needs "b"'),
        (SHAPES, {"kind": "button", "size": "big"}, '$.size: found "big", expected an integer'),
        (
            SHAPES,
            {"kind": "buton", "size": 1},
            'expected "link" or "button"; did you mean "button"?',
        ),
        (SHAPES, {"size": 1}, '"kind" is missing'),
        (SHAPES, {"knd": "button", "size": 1}, 'did you mean "kind"?'),
        (BY_KEYS, {"src": "a", "alt": 1}, "$.alt: found 1, expected a string"),
        (BY_KEYS, {"icno": "a"}, 'did you mean "icon"?'),
        (NESTED, {"kind": "button", "size": "big"}, '$.size: found "big"'),
        (SIZES, {"href": 1, "size": "l"}, '$.size: found "l", expected "s"'),
        ({"anyOf": [{"enum": ["auto"]}, {"pattern": "^\\d"}]}, '"atuo"', 'write "auto"'),
        ({"required": ["name"]}, {"nmae": 1}, 'did you mean "name"?'),
        (BY_KEYS, {}, 'needs "src" or "icon"'),
        (BY_KEYS, "null", "found null, expected a string or an object"),
        ({"oneOf": [{"const": "small"}, {"const": "large"}]}, '"larg"', 'did you mean "large"?'),
        ({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, {"a": 1, "b": 1}, "more than one"),
        (COMPOSED, {"status": "redy", "name": 1}, 'did you mean "ready"?'),
        ({"contains": {"const": "a"}}, ["b"], 'no item is "a"'),
        ({"not": {"required": ["old"]}}, {"old": 1}, 'found "old", which the schema forbids'),
        ({"unevaluatedItems": False}, [1], "found 1 item, more than the schema has"),
        ({"unevaluatedProperties": STATUS}, {"a": 1}, '"a" does not fit'),
        (COMPOSED, {"nmae": 1}, 'did you mean "name"?'),
    ],
)
def test_messages(repo, schema, spec, message):
    repo.stage({"spec.schema.json": schema, "a.spec.json": spec})
    finding = repo.only("spec-json")
    assert message in finding["message"] or finding["hint"].startswith(message)
