"""A guess at a project's token files, and at the prefix of their CSS names."""

import re
from collections import Counter
from typing import NamedTuple

from context_gates.repository.tree import Tree
from context_gates.text import globs, paths
from context_gates.tokens import color, sources
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.scan import languages, uses

_LIKELY = re.compile(r"token|theme|variables|colou?rs|palette|figma|globals?\.css", re.IGNORECASE)
_NOT_OURS = re.compile(
    r"(?:^|/)(?:\.[^/]+|node_modules|vendor|dist|build|examples?|samples?|templates?"
    r"|_*(?:tests?|fixtures)_*)/",
    re.IGNORECASE,
)
_COLOR_ALIAS = re.compile(r"(?:var\(--|[$@]).*colou?r|[\d.]+ [\d.]+% [\d.]+%$")
_FEWEST_COLORS = 2
_FEWEST_AMONG_RULES = 16


class Guess(NamedTuple):
    files: list[str]
    patterns: list[str]
    prefix: str


def guess(tree: Tree) -> Guess | None:
    named = [
        p for p in tree.ending(*sources.FORMATS) if _LIKELY.search(p) and not _NOT_OURS.search(p)
    ]
    catalogs = {path: Catalog(tree, [path], "") for path in named}
    files = [path for path, catalog in catalogs.items() if _holds_tokens(path, catalog)]
    if not files:
        return None
    return Guess(files, _patterns(tree, files), _prefix(tree, Catalog(tree, files, "")))


def _holds_tokens(path: str, catalog: Catalog) -> bool:
    values = [each.value for found in catalog.by_name.values() for each in found]
    if paths.suffix(path) not in languages.STYLESHEETS and '"$value"' in catalog.texts.get(
        path, ""
    ):
        return bool(values)
    colors = sum(bool(color.parse(value) or _COLOR_ALIAS.match(value)) for value in values)
    if paths.suffix(path) not in languages.STYLESHEETS:
        return bool(colors) or any(value.startswith("var(") for value in values)
    # A component's style sheet may have "theme" in its name too, but it mostly holds rules.
    is_mostly_variables = len(values) * 2 >= catalog.texts.get(path, "").count(";")
    return colors >= (_FEWEST_COLORS if is_mostly_variables else _FEWEST_AMONG_RULES)


def _patterns(tree: Tree, files: list[str]) -> list[str]:
    """One glob for the JSON files where that takes in nothing else, so new files are included."""
    in_json = [path for path in files if path.endswith(".json")]
    folder = paths.common_folder([paths.parent(path) for path in in_json])
    pattern = f"{folder}/**/*.json"
    others = set(globs.select((pattern,), tree)).difference(in_json)
    if len(in_json) > 1 and folder and all(paths.name(path).startswith("$") for path in others):
        return [pattern, *(path for path in files if path not in in_json)]
    return files


def _prefix(tree: Tree, catalog: Catalog) -> str:
    """The word that source files put before the names of JSON tokens."""
    bare = set(catalog.names_by_path.values())
    votes: Counter[str] = Counter()
    for path in filter(languages.is_source, tree) if bare else ():
        for name in set(uses.VAR.findall(languages.read_or_empty(tree, path))):
            first, _, rest = name[2:].partition("-")
            if name in bare or f"--{rest}" in bare:
                votes["" if name in bare else first] += 1
    return max(votes, key=votes.__getitem__, default="")
