"""Colours in the objects that a JavaScript or TypeScript file exports."""

import re
from collections.abc import Callable, Iterable, Iterator

from context_gates.text import limits, paths
from context_gates.text.errors import Unreadable
from context_gates.tokens import color
from context_gates.tokens.definition import Definition, TokenFile, theme_of
from context_gates.tokens.formats import Source
from context_gates.tokens.formats.objects import Imported, Module

Keys = tuple[str | int, ...]


def load(source: Source) -> Callable[[], TokenFile]:
    module = Module(source.path, source.text)

    def definitions() -> Iterator[Definition]:
        for keys, value in colors(source, module.exports, ()):
            root = _default_name(source.path) if keys[0] == "default" else keys[0]
            path = ".".join(map(str, (root, *keys[1:])))
            # `theme.dark.text` is always that colour, but it is meant for the dark theme.
            scheme = theme_of(*(str(k) for k in keys[:-1] if re.match(r"dark(?:Theme)?$", str(k))))
            yield Definition(path, value, source.path, keys, "script", path, labels=scheme)

    return lambda: token_file(module, definitions())


def token_file(module: Module, definitions: Iterable[Definition]) -> TokenFile:
    """A syntax error that leaves tokens to be read may be the parser's own."""
    found, place = list(definitions), module.place_of()
    if not found:
        module.require_valid()
    return TokenFile(found, lambda at: place(at if isinstance(at, tuple) else ()))


def colors(source: Source, top: object, start: Keys) -> Iterator[tuple[Keys, str]]:
    """The values beneath `top` that are a colour or may lead to one, as CSS."""
    pending = [(start, top)]
    for _ in range(limits.TOKEN_NODES):
        if not pending:
            return
        keys, value = pending.pop()
        if isinstance(value, Imported):
            yield keys, f"var({value.name})"
        elif isinstance(value, (dict, list)):
            inner = value.items() if isinstance(value, dict) else enumerate(value)
            pending += reversed([((*keys, key), each) for key, each in inner])
        elif isinstance(value, str) and (color.parse(value) or "var(" in value):
            yield keys, value.strip().replace("<alpha-value>", "1")
    raise Unreadable(source.path, "its values are too many", "split the file")


def _default_name(path: str) -> str:
    """What a default export is likely to be imported as."""
    stem = paths.name(path).partition(".")[0]
    stem = paths.name(paths.parent(path)) if stem == "index" else stem
    return re.sub(r"\W+(\w?)", lambda found: found[1].upper(), stem) or "theme"
