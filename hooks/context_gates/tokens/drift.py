"""The tokens that a component's spec lists, against those that its CSS module reads."""

from collections.abc import Iterator

from context_gates.specs.components import Component
from context_gates.specs.documents import Documents
from context_gates.text.encoding import decode
from context_gates.tokens import spec_paths
from context_gates.tokens.catalog import Catalog
from context_gates.tokens.scan import uses
from context_gates.tokens.scan.languages import STYLESHEETS
from context_gates.verdict.findings import Finding


def drift(documents: Documents, catalog: Catalog, component: Component) -> Iterator[Finding]:
    tree = documents.tree
    stems = [
        f"{stem}.module{suffix}" for stem in ("{name}", "index", "styles") for suffix in STYLESHEETS
    ]
    module = next(filter(tree.file, map(component.path, stems)), None)
    specs = component.documents
    if not module or not specs:
        return
    # Names that are no tokens have their own finding.
    text = decode(module, tree.read(module))
    read = {name for name, _ in uses.read(module, text) if name in catalog.by_name}
    named = {spec: list(spec_paths.named(documents.read(spec).value, catalog)) for spec in specs}
    written = [each.written for found in named.values() for each in found]
    listed = {name: each for each in written if (name := catalog.name_of(each))}

    add = sorted(map(catalog.path_of, read - listed.keys()))
    remove = sorted(listed[name] for name in listed.keys() - read)
    if not add and not remove:
        return
    spec = next((spec for spec in specs if named[spec]), specs[0])
    holder = named[spec][0].pointer[:1] if named[spec] else ()
    steps = [
        f"{verb} {', '.join(found)}" for verb, found in (("add", add), ("remove", remove)) if found
    ]
    yield Finding(
        "token-drift",
        spec,
        f"the tokens listed differ from those that {module} reads: {'; '.join(steps)}",
        "make these edits here, or change the CSS module",
        *documents.read(spec).place(holder, of_key=True),
        data={"add": add, "remove": remove},
        keys=(*(f"+{path}" for path in add), *(f"-{path}" for path in remove)),
    )
