"""Token files in JSON5 or JSONC, which are both a JavaScript object."""

from collections.abc import Callable

from context_gates.tokens.definition import TokenFile
from context_gates.tokens.formats import Source, dtcg
from context_gates.tokens.formats.objects import Module


def load(source: Source) -> Callable[[], TokenFile]:
    module = Module(source.path, source.text, is_expression=True)
    module.require_valid()
    return dtcg.Reader(source, module.exports.get("default"), module.place_of("default")).read
