"""The colours in Tailwind's configuration: `theme.colors`, then `theme.extend.colors`."""

from collections.abc import Callable, Iterator
from functools import reduce

from context_gates.tokens.definition import Definition, TokenFile
from context_gates.tokens.formats import Source, objects, script

_HOLDERS = (("default", "theme", "colors"), ("default", "theme", "extend", "colors"))


def load(source: Source) -> Callable[[], TokenFile]:
    module = objects.Module(source.path, source.text)

    def definitions() -> Iterator[Definition]:
        for holder in _HOLDERS:
            top = reduce(objects.get, holder, module.exports)
            for keys, value in script.colors(source, top, holder):
                steps = [str(key) for key in keys[len(holder) :]]
                path = ".".join(("colors", *steps))
                utility = "-".join(steps).removesuffix("-DEFAULT")
                yield Definition(path, value, source.path, keys, "tailwind", path, utility=utility)

    return lambda: script.token_file(module, definitions())
