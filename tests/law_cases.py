"""Seeded small repositories, and a change to each, staged as git would hand it to a hook."""

import json
import random

from support import BASELINE, SETTINGS, Link, sized

URN = "urn:ds:spec"
FINE = {"a": 1, "b": 1}


def needs(*keys, **more):
    return {"required": [*keys], **more}


def schemas(**more):
    return [needs("a", **more), needs("a", "b", **more), needs("c", **more), {"type": 1}, "{", "x"]


def specs(**more):
    return [
        {**FINE, **more},
        {"a": 1, **more},
        {**more},
        {**FINE, **more, "component": "Other"},
        {**FINE, **more, "accessibility": {"role": "button"}},
        {**FINE, **more, "tokens": {"color": ["color.red"]}},
        {**FINE, **more, "tokens": {"color": ["color.blue"]}},
        {**FINE, "$schema": "../../thing.schema"},
        {**FINE, "$schema": "../../notes.txt"},
        {**FINE, "$schema": URN},
        {"openapi": "3.1.0"},
        '{"a": 1, "a": 2}',
        "{",
    ]


def tokens(*names, blue="#001"):
    values = {name: {"$value": blue if name == "blue" else "#f00"} for name in names}
    return {"color": {"$type": "color", **values}}


def settings(*extra, table=""):
    """With and without a prefix, and with each of the extra lines."""
    tables = (
        '[{0}tokens]\nfiles = ["tokens/*"]\n{1}\n'
        '[{0}components]\nrequired = ["tests/a.ts"]\na11y-test = "{{name}}.a11y.ts"\n'
    )
    head = f"[{table[:-1]}]\n" if table else ""
    return [
        f"{head}{line}\n{tables.format(table, prefix)}"
        for line in ("", *extra)
        for prefix in ('prefix = "ds"', "")
    ]


POLICIES = [
    'exclude = ["ui/Tag", "pkg"]',
    "only-new = true",
    'only-new = true\nexclude = ["ui/Box", "src"]',
    'severity = { schema-violation = "off", unknown-token = "warning" }',
    'severity = { dead-path = "error", display = "error" }',
    'overrides = [{ paths = ["ui/Box/**"], components = { required = ["x.md"] } }]',
    'overrides = [{ paths = ["ui/**"], severity = { spec-json = "off" } }]',
    'spec-json.schemas = [{ files = ["data/*.json"], schema = "thing.schema" }]',
    'spec-json.exclude = ["ui/**"]',
    "token-refs.drift = true",
    'token-contrast.pairs = [{ foreground = "color.red", background = "color.blue", min = 4.5 }]',
    'overrides = [{ paths = ["src/**"], tokens = { files = ["data/tokens.json"] } }]',
    "claude-md-size.agents-max-bytes = 100",
]
EXTENDS = 'extends = "config/base.toml"'
SHEETS = [
    "a { color: var(--ds-color-red) }",
    "a { color: var(--ds-color-blue) }",
    "a { color: var(--ds-gap); margin: var(--color-red) }",
    "a { color: var(--color-local) }",
    "a { color: var(--ds-nope) } /* context-gates: ignore unknown-token */",
]
PROSE = ["# Rules\n", "See [it](docs/a.md).\n", "@docs/a.md\n", "See `docs/b.md`.\n", sized(9_000)]

#: What each file may be. The first is the usual one, and None is no file.
FILES = {
    SETTINGS: [*settings(*POLICIES, EXTENDS, EXTENDS), Link("config/base.toml")],
    "config/base.toml": ["", *POLICIES],
    "pyproject.toml": ["[project]", *settings(*POLICIES[:4], table="tool.context-gates.")],
    "spec.schema.json": [
        {"allOf": [{"$ref": "parts/part.json"}]},
        {"$ref": URN},
        {"$ref": "linked/part.json#/$defs/x"},
        {"$ref": "notes.txt"},
        Link("parts/part.json"),
        *schemas(),
    ],
    "ui/spec.schema.json": [None, Link("../thing.schema"), *schemas()],
    "ui/component.schema.json": [None, *schemas()],
    "parts/part.json": [
        needs("a", **{"$defs": {"x": {"$ref": "deep"}}}),
        {"$ref": "deep"},
        {"$defs": {"x": needs("c")}},
        *schemas(),
    ],
    "parts/deep": [*schemas(), Link("../thing.schema")],
    "other/part.json": schemas(**{"$defs": {"x": needs("b")}}),
    "linked": [Link("parts"), Link("other"), Link("gone")],
    "by-id.json": [*schemas(**{"$id": URN}), needs("a", **{"$id": "urn:ds:other"})],
    "a.schema.json": [None, needs("c", **{"$id": URN})],
    "thing.schema": schemas(),
    "notes.txt": ["words", "other words", needs("c"), {}],
    "ui/Tag/Tag.spec.json": specs(),
    "ui/Tag/Tag.metadata.json": [None, {"CheckID": 1}, *specs()],
    "ui/Tag/Tag.module.css": [None, *SHEETS],
    "ui/Tag/Tag.a11y.ts": ["", Link("../../shared/a.ts")],
    "ui/Tag/tests": [Link("../../shared"), Link("../../src")],
    "ui/Box/Box.spec.json": [*specs(**{"$schema": URN}), Link("../../data/box.json")],
    "ui/Box/tests/a.ts": ["", Link("../../../shared/a.ts")],
    "ui/Key/Key.spec.json": [Link("../../data/box.json"), Link("../../linked/part.json")],
    "ui/Key/tests/a.ts": [""],
    "ui/Job/Job.metadata.json": [{"CheckID": 1}, {"component": "Job"}],
    "ui/Job/Job.tsx": [None, ""],
    "ui/tsconfig.spec.json": ["// c\n{}"],
    "data/box.json": specs(),
    "shared/a.ts": ["", Link("../src/use.css")],
    "tokens/color.json": [
        tokens("red", "blue"),
        tokens("red"),
        tokens("blue"),
        tokens("red", "blue", blue="#00f"),
        "{",
    ],
    "tokens/more.css": [":root { --ds-gap: 1px }", ":root {}", Link("../src/def.css")],
    "tokens/alias.json": [None, {"x": {"$value": "{color.blue}"}}, Link("../data/tokens.json")],
    "data/tokens.json": [{**FINE, **tokens("green", "blue")}, FINE],
    "src/use.css": SHEETS,
    "src/def.css": [":root { --color-local: 1px; --ds-gap: 2px }", "a {}"],
    ".gitattributes": [None, "src/* linguist-generated\n", "pkg/* linguist-vendored\n"],
    "CLAUDE.md": ["@AGENTS.md\n", Link("AGENTS.md"), *PROSE],
    "AGENTS.md": [*PROSE, Link("docs/a.md")],
    "pkg/AGENTS.md": PROSE,
    "pkg/CLAUDE.md": ["@AGENTS.md\n", "nothing\n", Link("AGENTS.md")],
    "docs/a.md": ["a\n", "@b.md\n", sized(30_000)],
    "docs/b.md": ["b\n"],
    ".claude/rules/a.md": [None, "A rule\n"],
}
#: What either side of a merge has is old, so it takes two changes that are each fine alone.
CLASHES = [
    ({"spec.schema.json": needs("b")}, {"ui/New/New.spec.json": {"a": 1}}),
    ({"parts/deep": needs("b")}, {"data/box.json": {"a": 1}}),
    ({"by-id.json": None}, {"ui/Tag/Tag.spec.json": {"$schema": URN}, "spec.schema.json": None}),
    ({"thing.schema": needs("b")}, {"new.spec.json": {"$schema": "thing.schema", "a": 1}}),
    ({"tokens/color.json": tokens("red")}, {"src/new.css": SHEETS[1]}),
    ({"src/def.css": "a {}"}, {"src/new.css": SHEETS[3]}),
    ({"docs/b.md": None}, {"pkg/AGENTS.md": "See [it](../docs/b.md).\n"}),
    ({"ui/Tag/Tag.a11y.ts": None}, {"ui/Tag/Tag.spec.json": specs()[4]}),
]
KINDS = ("edit",) * 15 + ("conflict", "conflict", "merge", "merge-commit", "sparse")


def project(seed):
    rng = random.Random(f"project {seed}")
    odd = rng.choice([0.05, 0.2, 0.4])
    files = {p: _other(rng, p) if rng.random() < odd else forms[0] for p, forms in FILES.items()}
    files[SETTINGS] = rng.choice(FILES[SETTINGS])
    if rng.random() < 0.15:
        files |= {SETTINGS: None, "pyproject.toml": rng.choice(FILES["pyproject.toml"])}
    return files


def _other(rng, path):
    return None if rng.random() < 0.2 else rng.choice(FILES[path])


def edits(rng, files):
    """Most changes are of one file, since a second one can hide a hole by widening the scope."""
    changed = {}
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        path = rng.choice([*FILES, SETTINGS, SETTINGS, *[BASELINE] * 3 * (BASELINE in files)])
        if path == BASELINE:
            changed[path] = rng.choice([None, {"version": 1, "findings": []}])
        elif rng.random() < 0.12 and files[path] is not None:
            folder, slash, name = path.rpartition("/")
            renamed = rng.choice([f"{folder}{slash}new.{name}", f"moved/{path}"])
            changed |= {path: None, renamed: files[path]}
        else:
            others = (_other(rng, path) for _ in range(100))
            changed[path] = next(form for form in others if form != files[path])
    return changed


class Cases:
    """One committed project, on which changes are staged one after the other."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.files = project(seed)
        repo.stage(self.files)
        if seed % 3 == 0 and repo.run("baseline").code == 0 and (repo.path / BASELINE).exists():
            self.files[BASELINE] = json.loads(repo.read(BASELINE))
        self.start = repo.commit().git("rev-parse", "HEAD")

    def stage(self, seed, kind):
        """Returns the environment that git gives to the hook."""
        rng, repo = random.Random(f"change {seed}"), self.repo
        change = edits(rng, self.files)
        if kind in ("edit", "sparse"):
            repo.stage(change)
            if kind == "sparse":
                repo.git("sparse-checkout", "set", "docs")
            return {}
        theirs, ours = rng.sample(rng.choice(CLASHES), 2)
        if rng.random() < 0.3:
            theirs = {**theirs, **{p: form for p, form in change.items() if p not in ours}}
        side = repo.commit({**theirs, "README.md": "side"}).git("rev-parse", "HEAD")
        repo.git("reset", "-q", "--hard", self.start)
        repo.commit({**ours, "README.md": "main" if kind == "conflict" else "side"})
        repo.git("merge", "--no-commit", "--no-ff", side, check=False)
        repo.stage({"README.md": "both"} if kind == "conflict" else {})
        if kind != "merge-commit":
            return {}
        repo.git("merge", "--quit")  # at pre-merge-commit, only the environment tells of the merge
        return {f"GITHEAD_{side}": "side"}

    def undo(self, kind):
        if kind == "sparse":
            self.repo.git("sparse-checkout", "disable")
        self.repo.git("reset", "-q", "--hard", self.start)
