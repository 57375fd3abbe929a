"""Judges the token names that sources and specs use."""

import re
from collections.abc import Iterator
from functools import cached_property

from context_gates.specs.documents import Documents
from context_gates.text.lines import Lines
from context_gates.text.words import nearest
from context_gates.tokens import spec_paths
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.definition import css_name
from context_gates.tokens.scan import languages, uses
from context_gates.verdict.findings import Finding

_ALIAS = re.compile(r'\{([^{}"\n]+)\}|"#/([^"]+)"')
_MOST_GUESSES = 100  # each compares a name with every token


class References:
    def __init__(self, documents: Documents, catalog: Catalog, earlier: Catalog) -> None:
        """`earlier` has the token files that the change touches, as they were before it."""
        self._tree = documents.tree
        self._removed = earlier.by_name.keys() - catalog.by_name.keys()
        self._catalog = catalog
        self._documents = documents
        self._guesses: dict[str, str | None] = {}

    def in_source(self, path: str) -> Iterator[Finding]:
        text = languages.read(self._tree, path)
        doubtful = {name for name in set(uses.VAR.findall(text)) if self._is_doubtful(name)}
        if not doubtful or self._tree.is_generated(path):
            return
        doubtful -= uses.defined(text)
        lines = Lines(text)
        for name, offset in uses.read(path, text) if doubtful else ():
            if name not in doubtful:
                continue
            # `var(--button-bg, white)` is how a component lets its users restyle it.
            if self._is_claimed(name) or not uses.has_fallback(text, offset + len(name)):
                yield self._judge(path, name, name, lines.place(offset))

    def in_spec(self, path: str) -> Iterator[Finding]:
        file = self._documents.read(path)
        for written, pointer in spec_paths.named(file.value, self._catalog):
            name = written if written.startswith("--") else self._catalog.name_of(written)
            if name is None or self._is_doubtful(name):
                yield self._judge(path, written, name, file.place(pointer))

    def in_aliases(self) -> Iterator[Finding]:
        """Aliases in JSON token files to tokens that the change removes."""
        for path, text in self._catalog.texts.items() if self._removed else ():
            lines = Lines(text)
            for found in _ALIAS.finditer(text) if not languages.is_source(path) else ():
                written = found[1] or ".".join(found[2].removesuffix("/$value").split("/"))
                if css_name(written.removesuffix(".value"), self._catalog.prefix) in self._removed:
                    yield self._judge(path, written, None, lines.place(found.start()))

    def _is_doubtful(self, name: str) -> bool:
        catalog = self._catalog
        if name in catalog.by_name:
            return catalog.deprecation(name) is not None
        if catalog.prefix:
            return name.startswith(f"--{catalog.prefix}-") or name in self._removed
        # Without a prefix, only `--color-x` beside real `--color-` tokens can be taken for one.
        is_token_like = _family(name) in self._families or name in self._removed
        return is_token_like and name not in self._defined_anywhere

    def _is_claimed(self, name: str) -> bool:
        """Is more than its first word known to make this doubtful name a token's?"""
        return bool(self._catalog.prefix) or name in self._catalog.by_name or name in self._removed

    @cached_property
    def _families(self) -> set[str]:
        return {_family(name) for name in self._catalog.by_name}

    @cached_property
    def _defined_anywhere(self) -> set[str]:
        sources = filter(languages.is_source, self._tree)
        texts = (languages.read_or_empty(self._tree, path) for path in sources)
        return {name for text in texts for name in uses.defined(text)}

    def _judge(self, path: str, written: str, name: str | None, place: tuple[int, int]) -> Finding:
        if name is None or name not in self._catalog.by_name:
            close = self._guess(written)
            message = f"{written} is not a token" + (f"; did you mean {close}?" if close else "")
            mend = f"write {close} if that is the one" if close else "use a token that exists"
            hint = f"{mend}, or add this token"
            return Finding("unknown-token", path, message, hint, *place, keys=(written,))
        note = self._catalog.deprecation(name)
        message = f"{written} is deprecated" + (f": {note}" if note else "")
        hint = "use its replacement before it is removed"
        return Finding("deprecated-token", path, message, hint, *place, keys=(written,))

    def _guess(self, written: str) -> str | None:
        if written not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            catalog = self._catalog
            names = [n for n in catalog.by_name if n[0] == "-" and catalog.deprecation(n) is None]
            choices = names if written.startswith("--") else map(catalog.path_of, names)
            # The prefix that all names share would make any two of them look alike.
            shared = f"--{catalog.prefix}-"
            by_rest = {choice.removeprefix(shared): choice for choice in choices}
            close = nearest(written.removeprefix(shared), by_rest, cutoff=0.6)
            self._guesses[written] = close and by_rest[close]
        return self._guesses.get(written)


def _family(name: str) -> str:
    return "-".join(name.split("-")[:3])
