"""Token files in strict JSON."""

from collections.abc import Callable

from context_gates.text import jsonfile
from context_gates.tokens.definition import TokenFile
from context_gates.tokens.formats import Source, dtcg


def load(source: Source) -> Callable[[], TokenFile]:
    file = jsonfile.parse(source.path, source.text)
    return dtcg.Reader(source, file.value, lambda keys: file.place(keys, of_key=True)).read
