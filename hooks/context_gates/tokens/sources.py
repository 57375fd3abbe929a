"""Where a project keeps its tokens: the settings, or else the design manifest."""

from typing import NamedTuple

from context_gates.repository.tree import Tree
from context_gates.settings import records
from context_gates.text import globs
from context_gates.text.encoding import decode
from context_gates.text.errors import Inactive, Unreadable
from context_gates.tokens.config import Tokens
from context_gates.tokens.scan.languages import STYLESHEETS

MANIFEST = "docs/design/manifest.json"
FORMATS = (".json", ".tokens", *STYLESHEETS)


class Sources(NamedTuple):
    patterns: tuple[str, ...]
    files: list[str]
    prefix: str
    why_incomplete: str


def patterns(tree: Tree, settings: Tokens) -> tuple[str, ...]:
    if settings.files:
        return settings.files
    if MANIFEST not in tree and not tree.file(MANIFEST):
        raise Inactive(f"no token files are set; stage {MANIFEST}, or set [tokens] files")
    from context_gates.text import jsonfile

    manifest = jsonfile.parse(MANIFEST, decode(MANIFEST, tree.read(MANIFEST))).value
    try:
        return _listed(manifest if isinstance(manifest, dict) else {})
    except ValueError as error:
        raise Unreadable(MANIFEST, f"the manifest is not valid: {error}", "correct it") from None


def _listed(manifest: dict[str, object]) -> tuple[str, ...]:
    for key, expected in (("version", 1), ("kind", "design-docs")):
        if manifest.get(key) != expected or manifest[key] is True:
            raise ValueError(f"`{key}` must be {expected}")
    listed = manifest.get("tokenFiles")
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise ValueError("`tokenFiles` must be a list of paths")
    try:
        return tuple(map(records.project_path, listed))
    except ValueError as error:
        raise ValueError(f"each of `tokenFiles` {error}") from None


def find(tree: Tree, settings: Tokens) -> Sources:
    wanted = patterns(tree, settings)
    files: dict[str, None] = {}
    unmatched = []
    for pattern in wanted:
        # A wide glob also takes in a README or a build script.
        found = [pattern] if tree.file(pattern) else globs.select((pattern,), tree.ending(*FORMATS))
        files |= dict.fromkeys(found)
        unmatched += [] if found else [pattern]
    why_incomplete = ""
    # Of several globs, one may well be spare. A plain path that is missing is a mistake.
    if missing := [each for each in unmatched if not files or not globs.is_glob(each)]:
        origin = "[tokens] files" if settings.files else MANIFEST
        why_incomplete = f"no staged file matches {missing[0]}, from {origin}"
    return Sources(wanted, list(files), settings.prefix, why_incomplete)
