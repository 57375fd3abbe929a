"""How the catalog merges the definitions from several token files.

A format's reader sees only one file. The rest is decided here: the layer of a definition, the
theme words that its file's name gives it, and whether another file overrides it.
"""

from collections import defaultdict
from collections.abc import Hashable

from context_gates.text import paths
from context_gates.tokens.definition import (
    NO_LAYER,
    NO_WORDS,
    SCHEMES,
    SUPPORTS,
    Definition,
    Tier,
    TokenFile,
    Words,
    find_theme_words,
)
from context_gates.tokens.sources import TokenScope


def add_file_details(files: dict[str, TokenFile], scope: TokenScope) -> list[Definition]:
    """List the definitions of all files, each with what it gets from the file that it is in.

    That is the file's layer, and the theme words in its path: {"acme", "dark"} for
    `acme/dark.json`. In a layer with `variants = true`, the path becomes the `variant_id` instead.
    """
    layer_indexes: dict[str, int] = {}
    for index, layer in enumerate(scope.layers):
        for path in layer.files:
            layer_indexes.setdefault(path, index)
    shared_folder = paths.common_folder([paths.parent(path) for path in scope.files])

    all_definitions = []
    for path, file in files.items():
        definitions = file.definitions
        is_variant = False
        if path in layer_indexes:
            definitions = [_put_in_layer(each, layer_indexes[path]) for each in definitions]
            is_variant = scope.layers[layer_indexes[path]].variants
        if is_variant:
            definitions = [each._replace(variant_id=path) for each in definitions]
        elif words := _find_words_in_path(path.removeprefix(shared_folder), scope):
            definitions = [_add_implied_words(each, words) for each in definitions]
        all_definitions += definitions
    return all_definitions


def _put_in_layer(definition: Definition, layer_index: int) -> Definition:
    """Return the definition with its layer set, and with the layer's tier if it has none yet."""
    layer_tier: Tier = "semantic"
    if layer_index == 0:  # the lowest layer
        layer_tier = "primitive"
    return definition._replace(layer_index=layer_index, tier=definition.tier or layer_tier)


def _add_implied_words(definition: Definition, file_words: Words) -> Definition:
    """Return the definition with the theme words of its file's name, such as "acme", added."""
    if definition.theme_words & SCHEMES:
        file_words -= SCHEMES  # a `.dark` block is dark even in `light.css`
    return definition._replace(implied_words=definition.implied_words | file_words)


def _find_words_in_path(path: str, scope: TokenScope) -> Words:
    """Return the theme words in a token file's path: {"acme", "dark"} for `acme/dark.json`."""
    without_suffix, _, _ = path.rpartition(".")
    words = find_theme_words(*without_suffix.split("/"))
    if len(scope.files) > 1:
        return words
    # There is no other file to tell this one from, so only "light" or "dark" means anything.
    return words & SCHEMES


def find_root_words(definitions: list[Definition]) -> Words:
    """Return the words of a selector that the style sheets use in place of `:root`, if any.

    If every custom property is inside `.app { }`, the result is {"app"}, and "app" is no theme.
    Properties inside a query such as `@media` are ignored, and "light" and "dark" never count.
    """
    words_per_property = set()
    for definition in definitions:
        if _is_custom_property(definition) and not _is_inside_query(definition):
            words_per_property.add(definition.selector_words)
    if not words_per_property:
        return NO_WORDS
    return frozenset.intersection(*words_per_property) - SCHEMES


def _is_custom_property(definition: Definition) -> bool:
    return definition.file_format == "css" and definition.name.startswith("--")


def _is_inside_query(definition: Definition) -> bool:
    """Return whether a definition's outermost condition is a query such as `@media print`.

    An `@supports` around it is ignored.
    """
    conditions = definition.conditions
    if conditions and conditions[0] == SUPPORTS:
        conditions = conditions[1:]
    return bool(conditions) and conditions[0].startswith("@")


def merge_definitions(
    definitions: list[Definition], scope: TokenScope, root_words: Words
) -> list[Definition]:
    """Return the definitions of one token that take effect, without needless theme words.

    `root_words` is {"app"} if the style sheets use `.app { }` in place of `:root`.
    """
    if len(definitions) > 1:
        definitions = _drop_unused_sets(definitions)
        definitions = _drop_reexports(definitions)
        definitions = _drop_overridden(definitions, scope)

    if any(definition.implied_words for definition in definitions):
        definitions = _remove_shared_words(definitions)
    if root_words:
        definitions = [
            definition._replace(selector_words=definition.selector_words - root_words)
            for definition in definitions
        ]
    return definitions


def _drop_unused_sets(definitions: list[Definition]) -> list[Definition]:
    """Drop a token's leftover values, in JSON that a resolver file or Tokens Studio does not use.

    They are kept if the sets in use do not define the token, or do so only in a lower layer.
    """
    in_use = [definition for definition in definitions if definition.is_in_declared_set]
    if not in_use:
        return definitions
    top_layer_in_use = max(definition.layer_index for definition in in_use)

    kept = []
    for definition in definitions:
        is_leftover = definition.file_format == "json" and not definition.is_in_declared_set
        if not is_leftover or definition.layer_index > top_layer_in_use:
            kept.append(definition)
    return kept


def _drop_reexports(definitions: list[Definition]) -> list[Definition]:
    """Drop each `--x: var(--x)` that only passes on the value of `--x` from another file."""
    self_alias = f"var({definitions[0].name})"
    real_values = [definition for definition in definitions if definition.value != self_alias]
    kept = []
    for definition in definitions:
        is_reexport = definition.value == self_alias and any(
            _can_import_from(definition, other) for other in real_values
        )
        if not is_reexport:
            kept.append(definition)
    return kept


def _can_import_from(definition: Definition, other: Definition) -> bool:
    """Return whether the file of `definition` can take a value from the file of `other`.

    A file can take values from a lower layer. Files outside all layers can take each other's.
    """
    if other.file == definition.file:
        return False
    if other.layer_index == NO_LAYER and definition.layer_index == NO_LAYER:
        return True
    return other.layer_index < definition.layer_index


def _drop_overridden(definitions: list[Definition], scope: TokenScope) -> list[Definition]:
    """Drop a package's custom property if an app's style sheet, listed later, sets it again.

    With the files ["ui/tokens.css", "web/app.css"], a `:root { --x }` in the second replaces the
    one in the first. Files in layers are left alone, because their layer decides which wins.
    """
    by_selector = defaultdict(list)
    for definition in definitions:
        if _is_custom_property(definition) and definition.layer_index == NO_LAYER:
            scheme_of_file = definition.implied_words & SCHEMES  # `dark.css` acts like a selector
            by_selector[definition.conditions, scheme_of_file].append(definition)

    overridden = set()
    for rivals in by_selector.values():
        # A file that only a glob matches overrides nothing, as nobody chose its place in the order.
        listed_files = [rival.file for rival in rivals if rival.file in scope.patterns]
        if not listed_files:
            continue
        app_file = listed_files[-1]
        earlier_files = scope.files[: scope.files.index(app_file)]
        for rival in rivals:
            if rival.file in earlier_files and _are_in_separate_packages(rival.file, app_file):
                overridden.add(rival)
    return [definition for definition in definitions if definition not in overridden]


def _are_in_separate_packages(first: str, second: str) -> bool:
    """Return whether two files look like a package and an app, and not like two themes.

    `ui/tokens.css` and `web/app.css` do. Files under one top folder do not. Nor do files that
    differ only in their top folder, like `acme/t.css` and `zen/t.css`, or a file at the root.
    """
    if "/" not in first or "/" not in second:
        return False
    first_top, first_rest = first.split("/", maxsplit=1)
    second_top, second_rest = second.split("/", maxsplit=1)
    return first_top != second_top and first_rest != second_rest


def _remove_shared_words(definitions: list[Definition]) -> list[Definition]:
    """Remove the words from file names that do not tell a token's values apart.

    A token that is set in `colors/acme.json` and `colors/zen.json` keeps "acme" and "zen", and
    loses "colors". "light" and "dark" always stay.
    """
    words_by_situation = defaultdict(list)
    for definition in definitions:
        words_by_situation[_describe_situation(definition)].append(definition.implied_words)
    shared_words = {
        situation: frozenset.intersection(*words) - SCHEMES
        for situation, words in words_by_situation.items()
    }

    result = []
    for definition in definitions:
        needless = shared_words[_describe_situation(definition)]
        result.append(definition._replace(implied_words=definition.implied_words - needless))
    return result


def _describe_situation(definition: Definition) -> Hashable:
    """Return a key that is equal for two values if only their files' names can tell them apart."""
    return (
        definition.file_format,
        definition.layer_index,
        definition.variant_id,
        definition.selector_words,
        "dark" in definition.implied_words,
    )
