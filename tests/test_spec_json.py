import pytest

from support import SETTINGS, place

GATE = "spec-json"
SPEC = "ui/a.spec.json"
SCHEMA = "spec.schema.json"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def needs(key):
    return {"required": [key]}


def test_the_order_in_which_schemas_are_chosen(repo):
    def chosen(files, *args):
        return repo.commit(files).only(GATE, *args)["message"].split('"')[1]

    mapping = '[[spec-json.schemas]]\nfiles = ["ui/*.json"]\nschema = "set.json"'
    assert chosen({SPEC: {}, SCHEMA: needs("above")}) == "above"
    assert chosen({"ui/x.spec.schema.json": needs("near")}) == "near"
    assert chosen({SPEC: {"$schema": "../own.json"}, "own.json": needs("own")}) == "own"
    assert chosen({SETTINGS: mapping, "set.json": needs("set")}) == "set"
    assert chosen({"flag.json": needs("flag")}, "--schema", "flag.json", SPEC) == "flag"


@pytest.mark.parametrize("schema", ["component", "metadata", "ds.metadata"])
@pytest.mark.parametrize("name", ["a/metadata.json", "a/b.metadata.json"])
def test_metadata_is_left_alone_until_it_has_a_schema(repo, schema, name):
    repo.stage({name: {}, "x/metadata.json": "not JSON", SCHEMA: False})
    assert repo.codes(GATE) == []
    repo.stage({f"a/{schema}.schema.json": needs("name")})
    assert repo.codes(GATE) == [("schema-violation", name)]


@pytest.mark.parametrize(
    "spec", [{}, {"$schema": "gone.json"}, {"$schema": "https://example.com/s"}]
)
def test_a_spec_needs_a_schema(repo, spec):
    assert repo.stage({SPEC: spec}).codes(GATE) == [("no-schema", SPEC)]


def test_a_schema_is_found_by_its_id(repo):
    uri = "https://example.com/spec"
    repo.stage({SPEC: {"$schema": uri}, "s/x.json": {"$id": uri, **needs("a")}})
    assert repo.codes(GATE) == [("schema-violation", SPEC)]


@pytest.mark.parametrize(
    ("text", "where", "said"),
    [
        ('{"a": 1,\n}', (1, 8), "trailing comma"),
        ('{\n  // why\n  "a": 1}', (2, 3), "comments"),
        ('{"é": NaN}', (1, 7), "NaN"),
        ('{\n<<<<<<< HEAD\n"a": 1}', (2, 1), "conflict marker"),
        ("```json\n{}\n```", (1, 1), "code fence"),
        ("{'a': 1}", (1, 2), "double quotes"),
        ('{"a": 1\n "b": 2}', (2, 2), "comma"),
        ('{"a": "C:\\dir"}', (1, 10), "backslash"),
        ("", (1, 1), "end of the file"),
    ],
)
def test_broken_json_does_not_stop_the_other_files(repo, text, where, said):
    broken, other = repo.stage({SPEC: text, "z.spec.json": {}, SCHEMA: needs("a")}).findings(GATE)
    assert (broken["code"], place(broken)) == ("invalid-json", where)
    assert said in broken["message"]
    assert other["path"] == "z.spec.json"


def test_a_duplicate_key_is_reported_at_the_second(repo):
    finding = repo.stage({SPEC: '{"name": 1, "name": "x"}', SCHEMA: {}}).only(GATE)
    assert (finding["code"], place(finding)) == ("duplicate-key", (1, 13))


def test_a_bom_crlf_and_the_schema_key_are_fine(repo):
    spec = '\ufeff{\r\n"$schema": "../spec.schema.json"\r\n}'
    assert repo.stage({SPEC: spec, SCHEMA: {"additionalProperties": False}}).codes(GATE) == []


@pytest.mark.parametrize(
    ("content", "said"),
    [('"é"'.encode("latin-1"), "UTF-8"), ("{}".encode("utf-16"), "UTF-16"), ("[" * 9999, "nested")],
)
def test_unreadable_specs(repo, content, said):
    finding = repo.stage({SPEC: content, SCHEMA: {}}).only(GATE)
    assert finding["code"] == "unreadable" and said in finding["message"]


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        ({"prefixItems": [{"type": "string"}]}, ["a"], [1]),
        ({"$schema": DRAFT_7, "items": [{"type": "string"}]}, ["a"], [1]),
        (
            {
                "$schema": "https://json-schema.org/draft-04/schema",
                "minimum": 1,
                "exclusiveMinimum": True,
            },
            "2",
            "1",
        ),
        ({"pattern": "^\\p{L}+$"}, '"é"', '"1"'),
        ({"pattern": "^\\d\\-$"}, '"1-"', '"\u0663-"'),
        ({"pattern": "^a$"}, '"a"', '"a\\n"'),
        (
            {"patternProperties": {"^\\p{Lu}": {}}, "unevaluatedProperties": False},
            {"É": 1},
            {"é": 1},
        ),
        ({"items": {"$ref": "#"}, "pattern": "^\\p{L}$"}, ["é"], ["1"]),
    ],
)
def test_drafts_and_ecmascript_patterns(repo, schema, valid, invalid):
    repo.stage({SCHEMA: schema, "valid.spec.json": valid, SPEC: invalid})
    assert repo.codes(GATE) == [("schema-violation", SPEC)]


@pytest.mark.parametrize(
    ("head", "ref", "target", "target_head"),
    [
        ({}, "parts/b.json", "parts/b.json", {}),
        ({"$id": "ds/a.json"}, "b.json", "b.json", {}),
        ({"$id": "https://example.com/a"}, "b.json", "b.json", {"$id": "https://example.com/z"}),
        ({"$id": "https://example.com/a"}, "b", "far/away.json", {"$id": "https://example.com/b"}),
        ({"$schema": DRAFT_7}, "urn:ds:b", "far/away.json", {"$id": "urn:ds:b"}),
    ],
)
def test_references_between_files(repo, head, ref, target, target_head):
    inner = {"definitions": {"x": {"$ref": "#/definitions/y"}, "y": needs("a")}}
    schema = {**head, "allOf": [{"$ref": f"{ref}#/definitions/x"}]}
    repo.commit({SCHEMA: schema, target: {**target_head, **inner}, SPEC: {"a": 1}})
    assert repo.codes(GATE) == []
    inner["definitions"]["y"] = needs("b")
    repo.stage({target: {**target_head, **inner}})
    assert repo.codes(GATE, target, PRE_COMMIT="1") == [("schema-violation", SPEC)]
    assert repo.stage({target: None}).codes(GATE, PRE_COMMIT="1") == [("bad-schema", SCHEMA)]


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ({"type": "strng"}, 'did you mean "string"?'),
        ("{,}", "key"),
        ({"properties": {"unused": {"$ref": "#/$defs/gone"}}}, "#/$defs/gone"),
        ({"$ref": "https://example.com/s.json"}, "staged files"),
        ({"$ref": "../outside.json"}, "staged files"),
        ({"pattern": "(?P<a>x)"}, "ECMAScript"),
        ({"$schema": "https://example.com/meta"}, "drafts 4 to"),
        ({"$anchor": "a", "$ref": "#a", "properties": 1}, "expected an object"),
        ({"items": {"$id": "http://["}}, "$id cannot be used"),
        ({"$schema": "http://json-schema.org/draft-04/schema#", "$ref": 1}, "not a string"),
        ({"allOf": [{"$ref": "#"}]}, "back to itself"),
    ],
)
def test_a_bad_schema_is_one_finding(repo, schema, said):
    (repo.path.parent / "outside.json").write_text("{}")
    finding = repo.stage({SCHEMA: schema, SPEC: {}, "b.spec.json": {}}).only(GATE)
    assert (finding["code"], finding["path"]) == ("bad-schema", SCHEMA)
    assert said in finding["message"]


def test_a_schema_is_checked_before_any_spec_uses_it(repo):
    assert repo.stage({SCHEMA: {"type": 1}}).codes(GATE, SCHEMA) == [("bad-schema", SCHEMA)]
    assert repo.stage({SCHEMA: '{"a": 1, "a": 2}'}).codes(GATE) == [("duplicate-key", SCHEMA)]


def test_a_pattern_that_backtracks_without_end(repo):
    words = "a button that submits the form and shows a spinner while it loads"
    repo.stage({SCHEMA: {"items": {"pattern": "^([a-z]+ ?)*$"}}, SPEC: [words]})
    repo.stage({"json.py": "raise SystemExit('a file of the project was run')"})
    assert repo.spawn(GATE) == (0, "", "")
    result = repo.stage({SPEC: [f"{words}."]}).spawn(GATE)
    assert (result.code, result.err) == (1, "")
    assert f"does not finish on {SPEC} [bad-schema]" in result.out


def test_references_that_multiply_come_to_an_end(repo):
    levels = {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(60)}
    repo.stage({SCHEMA: {"$ref": "#/$defs/0", "$defs": {**levels, "60": {}}}, SPEC: {}})
    assert "multiply" in repo.only(GATE)["message"]


@pytest.mark.parametrize(
    ("name", "valid"),
    [
        ("date-time", "2026-01-02T03:04:05Z"),
        ("uri", "https://a.b"),
        ("email", "a@b.c"),
        ("duration", "P1D"),
    ],
)
def test_formats_are_checked_on_request(repo, name, valid):
    repo.stage({SCHEMA: {"items": {"format": name}}, SPEC: [valid, "no way"]})
    assert repo.codes(GATE) == []
    assert repo.only(GATE, "--check-formats")["line"] == 3


def test_a_format_without_a_check_is_said(repo):
    result = repo.stage({SCHEMA: {"format": "colour"}, SPEC: '"x"'}).run(GATE, "--check-formats")
    assert result.code == 0 and "no check for the format colour" in result.err


def test_a_commit_is_judged_on_what_it_can_break(repo):
    repo.commit(
        {SCHEMA: needs("a"), SPEC: {}, "ok.spec.json": {"a": 1}, "package.json": {}, "x": ""}
    )
    repo.stage({"package.json": {"a": 1}, "x": None})
    assert repo.codes(GATE, "package.json", "ok.spec.json", PRE_COMMIT="1") == []
    repo.commit().stage({"package.json": None})
    assert repo.codes(GATE, PRE_COMMIT="1") == []
    repo.commit().stage({SCHEMA: {"required": ["a"], "title": "changed"}})
    assert repo.codes(GATE, SCHEMA, PRE_COMMIT="1") == [("schema-violation", SPEC)]
    repo.commit().stage({SCHEMA: None})
    assert {code for code, _ in repo.codes(GATE, PRE_COMMIT="1")} == {"no-schema"}


def test_the_schema_flag_takes_any_json_that_a_person_names(repo):
    repo.commit({"s/x.json": needs("a"), "s/data.json": {}, SPEC: {"a": 1}})
    found = repo.codes(GATE, "--schema", "x.json", "data.json", cwd="s")
    assert found == [("schema-violation", "s/data.json")]
    assert repo.codes(GATE, "--schema", "s/x.json", "s/data.json", PRE_COMMIT="1") == []
    result = repo.run(GATE, "--schema", "s/x.json", "s", PRE_COMMIT="1")
    assert "not applied to s/data.json" in result.err


@pytest.mark.parametrize("dirs", ["", 'dirs = ["ui/*"]'])
def test_deleting_a_required_file(repo, dirs):
    settings = f'[components]\n{dirs}\nrequired = ["{{name}}.spec.json"]'
    repo.commit({SETTINGS: settings, SCHEMA: {}, "ui/Tag/Tag.spec.json": {}, "ui/Tag/a.ts": ""})
    repo.stage({"ui/Tag/Tag.spec.json": None})
    assert repo.codes(GATE, PRE_COMMIT="1") == [("missing-file", "ui/Tag/Tag.spec.json")]
    assert repo.stage({"ui/Tag/a.ts": None}).codes(GATE, PRE_COMMIT="1") == []


@pytest.mark.parametrize(
    ("folder", "component", "line"),
    [
        ("Tag", "Tag", None),
        ("date-picker", "DatePicker", None),
        ("Tag", "tag", 2),
        ("Tag", {"name": "Chip"}, 3),
    ],
)
def test_the_name_matches_the_folder(repo, folder, component, line):
    repo.stage({SCHEMA: {}, f"{folder}/{folder}.spec.json": {"component": component}})
    found = [(each["code"], each["line"]) for each in repo.findings(GATE)]
    assert found == ([("name-mismatch", line)] if line else [])
