import pytest

from support import SETTINGS, place

GATE = "token-refs"
SPEC = "Tag/Tag.spec.json"


def tokens(*names, **more):
    return {"color": {"text": {**{name: {"$value": "#111"} for name in names}, **more}}}


@pytest.fixture
def repo(repo):
    old = {"$value": "#111", "$deprecated": "use color.text.subtle"}
    settings = '[tokens]\nfiles = ["tokens/*.json"]\nprefix = "ds"'
    return repo.commit({SETTINGS: settings, "tokens/a.json": tokens("subtle", "onBrand", old=old)})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.css", "a { color: var( --ds-color-text-subtel, red) }"),
        ("a.tsx", "const é = <a style={{ color: 'var(--ds-color-text-subtel)' }} />"),
        (
            "a.css",
            "a { color: VAR(--ds-color-text-subtel /* x */) } /* --ds-color-text-subtel: 1 */",
        ),
        ("a.vue", '<a style="color: var(--ds-color-text-subtel)"></a>'),
    ],
)
def test_the_nearest_name_is_offered(repo, path, text):
    finding = repo.stage({path: text}).only(GATE)
    assert (finding["code"], place(finding)) == ("unknown-token", (1, text.index("--ds") + 1))
    assert "did you mean --ds-color-text-subtle?" in finding["message"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.css",
            "a { color: var(--ds-color-text-on-brand); top: var(--other) } /* var(--ds-x) */",
        ),
        ("a.css", "a { --ds-own: 1px; top: var(--ds-own) }"),
        ("a.scss", "a { top: var(--ds-size-#{$n}) } // var(--ds-x)"),
        ("a.ts", "f(`var(--ds-size-${n})`, `var(--ds-size${n})`, 'var(--ds-' + n) // var(--ds-x)"),
        ("a.tsx", "<a style={{ '--ds-own': 1, top: 'var(--ds-own)' }} />"),
        ("a.md", "var(--ds-x)"),
        (SPEC, {"tokens": ["color.text.subtle", "{color.text.onBrand}"], "docs": "a.b"}),
        (SPEC, {"styles": {"a": "1.5rem", "b": "Tag.module.css", "c": "none", "d": "See a.b"}}),
    ],
)
def test_not_findings(repo, path, text):
    assert repo.stage({path: text}).run(GATE) == (0, "", "")


@pytest.mark.parametrize(
    "value", ["colour.text.subtle", "1px solid {color.text.subtel}", "color.text"]
)
def test_paths_in_a_spec(repo, value):
    finding = repo.stage({SPEC: {"styles": {"root": {"border": value}}}}).only(GATE)
    assert (finding["code"], place(finding)) == ("unknown-token", (4, 17))


def test_a_deprecated_token_is_a_warning_with_its_note(repo):
    finding = repo.stage({"a.css": "a { color: var(--ds-color-text-old) }"}).only(GATE)
    assert (finding["code"], finding["severity"]) == ("deprecated-token", "warning")
    assert "use color.text.subtle" in finding["message"]


@pytest.mark.parametrize("after", [tokens("other"), None])
def test_removing_a_token_in_use_is_refused(repo, after):
    alias = {"link": {"$value": "{color.text.subtle}"}}
    css = "a { color: var(--ds-color-text-subtle) }"
    repo.commit({"a.css": css, SPEC: {"tokens": ["color.text.subtle"]}, "tokens/b.json": alias})
    found = repo.stage({"tokens/a.json": after}).codes(GATE, PRE_COMMIT="1")
    assert found == [("unknown-token", path) for path in (SPEC, "a.css", "tokens/b.json")]


def test_removing_the_last_token_of_its_kind_is_refused(repo):
    kept = {"b": {"$value": "{a}"}, "c": {"$value": {"$ref": "#/a/$value"}}}
    settings = {SETTINGS: '[tokens]\nfiles = ["t.json"]'}
    repo.commit(
        {**settings, "t.json": {"a": {"$value": 1}, **kept}, "a.css": "a { top: var(--a) }"}
    )
    found = repo.stage({"t.json": kept}).codes(GATE)
    assert found == [("unknown-token", path) for path in ("a.css", "t.json", "t.json")]


@pytest.mark.parametrize("listed", ["radius", "{radius}"])
def test_a_token_with_a_one_word_path(repo, listed):
    files = {
        "tokens/b.json": {"radius": {"$value": 1}},
        "Tag/Tag.module.css": "a{top:var(--ds-radius)}",
    }
    assert repo.stage({**files, SPEC: {"tokens": [listed]}}).codes(GATE, "--drift") == []


def test_a_broken_token_file_is_one_finding(repo):
    repo.stage({"tokens/a.json": "{", "a.css": "a { color: var(--ds-color-text-subtle) }"})
    assert repo.codes(GATE) == [("unreadable", "tokens/a.json")]
    assert repo.commit().codes(GATE, "--tokens", "typo/*.json") == [("unreadable", SETTINGS)]


def test_without_a_prefix_only_the_tokens_families_are_judged(repo):
    css = "a { top: var(--radix-top); color: var(--color-own); fill: var(--color-txt) }"
    repo.stage({SETTINGS: '[tokens]\nfiles = ["t.css"]', "t.css": ":root { --color-text: red }"})
    repo.stage({"a.css": css, "b.css": "b { --color-own: red }", SPEC: {"tokens": ["color.text"]}})
    assert repo.only(GATE)["message"].startswith("--color-txt is not a token")


def test_without_a_prefix_a_fallback_excuses_only_what_was_never_a_token(repo):
    css = "a { color: var(\n--color-override ,\nvar(--color-text, red)) }"
    repo.commit({SETTINGS: '[tokens]\nfiles = ["t.css"]', "a.css": css})
    assert repo.commit({"t.css": ":root { --color-text: red }"}).codes(GATE) == []
    repo.stage({"t.css": ":root { --color-ink: red }"})
    assert repo.only(GATE)["message"].startswith("--color-text is not a token")


def test_drift_gives_the_paths_to_add_and_to_remove(repo):
    repo.stage(
        {
            SPEC: {"tokens": {"color": ["color.text.subtle"]}},
            "Tag/Tag.module.css": "a { color: var(--ds-color-text-on-brand) }",
            "Tag/Tag.stories.module.css": "a { color: var(--ds-color-text-subtle) }",
        }
    )
    assert repo.codes(GATE) == []
    finding = repo.only(GATE, "--drift", "Tag/Tag.module.css")
    assert (finding["code"], finding["path"]) == ("token-drift", SPEC)
    assert finding["data"] == {"add": ["color.text.onBrand"], "remove": ["color.text.subtle"]}
    assert repo.stage({SPEC: {"tokens": finding["data"]["add"]}}).codes(GATE, "--drift") == []


def test_without_tokens_it_says_so(repo):
    result = repo.stage({SETTINGS: None}).run(GATE)
    assert (result.code, result.out) == (0, "") and "no token files are set" in result.err
