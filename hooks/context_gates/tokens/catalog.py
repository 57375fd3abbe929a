"""All the tokens of one scope, by name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from context_gates.repository import installed
from context_gates.repository.tree import Tree
from context_gates.text import paths
from context_gates.text.encoding import decode
from context_gates.text.errors import Unreadable
from context_gates.tokens import formats
from context_gates.tokens.definition import (
    DARK,
    SCHEMES,
    Definition,
    Theme,
    TokenFile,
    css_name,
    theme_of,
    unsplit_name,
)
from context_gates.tokens.scan.blocks import SUPPORTS
from context_gates.tokens.sources import Sources


class Catalog:
    def __init__(self, tree: Tree, sources: Sources) -> None:
        self.sources = sources
        self.prefix = sources.prefix
        #: The files that gave no tokens, and why.
        self.problems: list[Unreadable] = []
        self.texts: dict[str, str] = {}
        self.files = self._read(tree)
        #: As they are written, each with its layer.
        self.definitions = [each for path in self.files for each in self._placed(path)]
        by_name = defaultdict(list)
        for definition in self.definitions:
            by_name[definition.name].append(definition)
        base = _base_theme(self.definitions)
        #: Those that take effect, each with its whole theme. Of equals the later one wins.
        self.by_name = {
            name: _themed(_cascaded(_effective(found), sources), base)
            for name, found in by_name.items()
        }

    @cached_property
    def names_by_path(self) -> dict[str, str]:
        return {each.path: each.name for each in self.definitions if each.path}

    def __contains__(self, name: str) -> bool:
        return self.canonical(name) in self.by_name

    def canonical(self, name: str) -> str:
        """Builds differ in how they split `UIBackground`, so both ways name the token."""
        return name if name in self.by_name else self._unsplit.get(name, name)

    @cached_property
    def _unsplit(self) -> dict[str, str]:
        mixed = (each for each in self.definitions if not each.path.islower())
        return {unsplit_name(d.path, self.prefix): d.name for d in mixed if d.form == "json"}

    def name_of(self, path: str) -> str | None:
        """The token that a spec or a setting names. One from a style sheet has only a CSS name."""
        if path.startswith(("--", "$", "@")) and path in self:
            return self.canonical(path)
        if name := self.names_by_path.get(path.removesuffix(".$root")):
            return name
        ways = (spell(path, p) for spell in (css_name, unsplit_name) for p in (self.prefix, ""))
        return None if path.startswith("--") else next(filter(self.is_in_stylesheet, ways), None)

    def path_of(self, name: str) -> str:
        paths_given = (each.path for each in self.by_name.get(name, ()) if each.path)
        bare = name.removeprefix(f"--{self.prefix or ''}-").removeprefix("--")
        return next(paths_given, bare.replace("-", "."))

    def is_in_stylesheet(self, name: str) -> bool:
        return any(each.form == "css" for each in self.by_name.get(name, ()))

    def has_css_name(self, name: str) -> bool:
        """What a build calls a JSON token is known only from `prefix`, or from its output."""
        return name.startswith("--") and (self.prefix is not None or self.is_in_stylesheet(name))

    def deprecation(self, name: str) -> str | None:
        notes = (each.deprecated for each in self.by_name.get(self.canonical(name), ()))
        return next((note for note in notes if note is not None), None)

    def place(self, definition: Definition) -> tuple[int, int]:
        return self.files[definition.file].place(definition.at)

    def closure(self, names: Iterable[str]) -> list[Definition]:
        """The definitions of these tokens, and of all that they lead to."""
        pending = list(names)
        seen = set(pending)
        found = []
        for name in pending:
            for definition in self.by_name.get(name, ()):
                found.append(definition)
                fresh = [each for each in definition.references if each not in seen]
                seen.update(fresh)
                pending += fresh
        return found

    def _read(self, tree: Tree) -> dict[str, TokenFile]:
        documents: list[Any] = []
        readers, files = {}, {}
        for path in self.sources.files:
            try:
                self.texts[path] = text = decode(path, installed.read(tree, path))
                readers[path] = formats.load(formats.Source(path, text, self.prefix, documents))
            except Unreadable as problem:
                self.problems.append(problem)
        for path, read in readers.items():
            try:
                files[path] = read()
            except Unreadable as problem:
                self.problems.append(problem)
        return files

    def _placed(self, path: str) -> Iterator[Definition]:
        """With what the file's name and its layer say. A variant holds under its own path."""
        layers = self.sources.layers
        rank = next((n for n, layer in enumerate(layers) if path in layer.files), -1)
        is_variant = rank >= 0 and layers[rank].variants
        shared = len(paths.common_folder([paths.parent(each) for each in self.sources.files]))
        named = theme_of(*() if is_variant else path[shared:].rpartition(".")[0].split("/"))
        named = named if len(self.sources.files) > 1 else named & SCHEMES
        if not named and rank < 0:
            yield from self.files[path].definitions
            return
        for each in self.files[path].definitions:
            has_scheme = not SCHEMES.isdisjoint(each.labels | each.theme)
            yield each._replace(
                labels=each.labels | (named - SCHEMES if has_scheme else named),
                theme=each.theme | {path} if is_variant else each.theme,
                rank=rank,
                tier=each.tier or (None if rank < 0 else "semantic" if rank else "primitive"),
            )


def _base_theme(definitions: list[Definition]) -> Theme:
    """A class such as `.app` that all properties stand under is their root, and no theme."""
    sheets = (each for each in definitions if each.form == "css" and each.name.startswith("--"))
    themes = {d.theme - {d.file} for d in sheets if not _is_in_query(d)}
    return frozenset.intersection(*themes) - SCHEMES if themes else frozenset()


def _is_in_query(definition: Definition) -> bool:
    return "".join(definition.conditions).removeprefix(SUPPORTS).startswith("@")


def _effective(definitions: list[Definition]) -> list[Definition]:
    """A token that only aliases its own name in a lower file hands that value on."""
    if len(definitions) == 1:
        return definitions
    name = definitions[0].name
    own = [each for each in definitions if each.value != f"var({name})"]

    def hands_on(each: Definition) -> bool:
        lower = (d for d in own if d.rank < each.rank or d.rank == each.rank == -1)
        return each.value == f"var({name})" and any(d.file != each.file for d in lower)

    return [each for each in definitions if not hands_on(each)]


def _cascaded(definitions: list[Definition], sources: Sources) -> list[Definition]:
    """An app's style sheet overrides that of a package which is listed before it."""
    if len(definitions) == 1:
        return definitions

    def field(each: Definition) -> object:
        return each.conditions, each.labels & SCHEMES

    sheets = [d for d in definitions if d.form == "css" and d.rank < 0 and d.name.startswith("--")]
    last = {field(each): each.file for each in sheets if each.file in sources.patterns}
    overridden = {
        each
        for each in sheets
        if (file := last.get(field(each)))
        and _are_apart(each.file, file)
        and sources.files.index(each.file) < sources.files.index(file)
    }
    return [each for each in definitions if each not in overridden]


def _are_apart(one: str, other: str) -> bool:
    """Rival themes are kept under one top folder, or side by side: `a/t.css` and `b/t.css`."""
    first, second = one.split("/"), other.split("/")
    return min(len(first), len(second)) > 1 and first[0] != second[0] and first[1:] != second[1:]


def _themed(definitions: list[Definition], base: Theme) -> list[Definition]:
    """Keep of the labels only what tells a value from those that it competes with."""

    if len(definitions) == 1 and not base and definitions[0].labels <= definitions[0].theme:
        return definitions

    def field(each: Definition) -> object:
        return each.form, each.rank, each.theme, each.labels & DARK

    shared: dict[object, Theme] = {}
    for each in definitions:
        shared[field(each)] = shared.get(field(each), each.labels) & each.labels - SCHEMES
    labels = (each.labels - shared[field(each)] for each in definitions)
    return [
        each._replace(labels=own, theme=(each.theme - base) | own)
        for each, own in zip(definitions, labels, strict=True)
    ]
