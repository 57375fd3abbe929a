"""All the tokens of a project, by name."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from context_gates.repository.tree import Tree
from context_gates.text import paths
from context_gates.text.encoding import decode
from context_gates.text.errors import Unreadable
from context_gates.text.words import listing
from context_gates.tokens.definition import SCHEMES, Definition, Theme, css_name, theme_of
from context_gates.tokens.scan.languages import STYLESHEETS
from context_gates.tokens.sources import FORMATS


class Catalog:
    def __init__(self, tree: Tree, files: list[str], prefix: str) -> None:
        self.prefix = prefix
        #: The files that gave no tokens, and why.
        self.problems: list[Unreadable] = []
        self.texts: dict[str, str] = {}
        by_name: dict[str, dict[Theme, Definition]] = defaultdict(dict)
        for definition in self._read(tree, files):
            by_name[definition.name][definition.theme] = definition  # the later one wins, as in CSS
        self.by_name = {
            name: _with_distinct_themes([*found.values()]) for name, found in by_name.items()
        }

    @cached_property
    def names_by_path(self) -> dict[str, str]:
        """The JSON tokens."""
        return {d.path: name for name, found in self.by_name.items() for d in found if d.path}

    def name_of(self, path: str) -> str | None:
        """The token that a spec names. One from a style sheet has only its CSS name to go by."""
        if path.startswith("--"):
            return path if path in self.by_name else None
        if name := self.names_by_path.get(path.removesuffix(".$root")):
            return name
        spellings = (css_name(path, self.prefix), css_name(path, ""))
        return next(
            (n for n in spellings if any(not d.path for d in self.by_name.get(n, ()))), None
        )

    def path_of(self, name: str) -> str:
        paths_given = (each.path for each in self.by_name.get(name, ()) if each.path)
        bare = name.removeprefix(f"--{self.prefix}-").removeprefix("--")
        return next(paths_given, bare.replace("-", "."))

    def deprecation(self, name: str) -> str | None:
        notes = (each.deprecated for each in self.by_name.get(name, ()))
        return next((note for note in notes if note is not None), None)

    def _read(self, tree: Tree, files: list[str]) -> Iterator[Definition]:
        documents: dict[str, Any] = {}
        for path in files:
            try:
                self._open(tree, path, documents)
            except Unreadable as problem:
                self.problems.append(problem)
        shared = len(paths.common_folder([paths.parent(path) for path in files]))
        for path, text in self.texts.items():
            # What sets a file apart from the others names its theme. A lone one has only a scheme.
            labels = path[shared:].rpartition(".")[0].split("/")
            labels = labels if len(files) > 1 else [*theme_of(*labels) & SCHEMES]
            try:
                # Each reader is imported only for a project that has its format.
                if path in documents:
                    from context_gates.tokens.json_tokens import Reader

                    reader = Reader(path, documents[path], self.prefix, [*documents.values()])
                    yield from reader.definitions(labels)
                else:
                    from context_gates.tokens import css_tokens

                    yield from css_tokens.definitions(
                        path, text, STYLESHEETS[paths.suffix(path)], labels
                    )
            except Unreadable as problem:
                self.problems.append(problem)

    def _open(self, tree: Tree, path: str, documents: dict[str, Any]) -> None:
        suffix = paths.suffix(path)
        if suffix not in FORMATS:
            hint = f"name a file that ends in {listing(FORMATS, 'or')}"
            raise Unreadable(path, "tokens cannot be read from this kind of file", hint)
        text = decode(path, tree.read(path))
        if suffix not in STYLESHEETS:
            from context_gates.text import jsonfile

            documents[path] = jsonfile.parse(path, text).value
        self.texts[path] = text


def _with_distinct_themes(definitions: list[Definition]) -> list[Definition]:
    """Keep of each theme only what tells it from the token's other values."""
    if len(definitions) == 1 and definitions[0].theme <= SCHEMES:
        return definitions
    shared = frozenset.intersection(*(each.theme for each in definitions)) - SCHEMES
    has_dark = any("dark" in each.theme for each in definitions)

    def own(theme: Theme) -> Theme:
        return (theme - shared) | ({"light"} if has_dark and "dark" not in theme else set())

    return [each._replace(theme=own(each.theme)) for each in definitions]
