"""Under a runner, the token hooks report every error that a full run calls new."""

import random

import pytest

from support import SETTINGS

NAMES = ["c-a", "c-b", "c-c", "x-a"]
COLORS = ["#000", "#fff", "#777"]
SCOPE = '[[overrides]]\npaths = ["app/**"]\ntokens = { files = ["app/t.css"], layers = [] }\n'
LAYERS = '[[tokens.layers]]\nname = "theme"\nfiles = ["theme/*.json"]\nvariants = true\n'
PAIR = '[[token-contrast.pairs]]\nforeground = "--c-a"\nbackground = "--c-b"\n'
CODES = '[severity]\nundefined-property = "error"\nbad-token-value = "error"\n'


def some(rng):
    return [name for name in NAMES if rng.random() < 0.7]


def settings(rng):
    prefix = rng.choice(["", 'prefix = "c"\n'])
    more = "".join(each for each in (LAYERS, SCOPE) if rng.random() < 0.6)
    return f'{CODES}[token-refs]\ndrift = true\n[tokens]\nfiles = ["t.css"]\n{prefix}{more}{PAIR}'


def sheet(rng):
    values = [*COLORS, f"var(--{rng.choice(NAMES)})"]
    return ":root {" + "".join(f"--{name}: {rng.choice(values)};" for name in some(rng)) + "}"


def document(rng):
    values = [*COLORS, f"{{{rng.choice(NAMES)}}}"]
    return {name: {"$value": rng.choice(values)} for name in some(rng)}


def reader(rng):
    return f"css`color: var(--{rng.choice(NAMES)})`"


FILES = {
    SETTINGS: settings,
    **dict.fromkeys(("t.css", "app/t.css", "own.css"), sheet),
    **dict.fromkeys(("theme/a.json", "theme/b.json"), document),
    **dict.fromkeys(("use.ts", "app/use.ts", "Tag/Tag.tsx"), reader),
    "Tag/Tag.spec.json": lambda rng: {"tokens": [f"--{name}" for name in some(rng)]},
}


@pytest.mark.parametrize("seed", range(4))
def test_the_law(repo, seed):
    rng = random.Random(seed)
    repo.commit({path: make(rng) for path, make in FILES.items()})
    for step in range(8):
        path = rng.choice(list(FILES))
        is_deleted = path != SETTINGS and rng.random() < 0.2
        repo.stage({path: None if is_deleted else FILES[path](rng), "note.txt": str(step)})
        for gate in ("token-refs", "token-contrast"):
            new = [each for each in repo.findings(gate) if each["new"]]
            hooked = repo.findings(gate, "note.txt", PRE_COMMIT="1")
            assert [each for each in new if each not in hooked] == []
        repo.commit({path: FILES[path](rng)} if is_deleted else {})
