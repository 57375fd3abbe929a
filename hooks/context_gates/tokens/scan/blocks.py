"""Works out under which conditions each statement of a style sheet applies.

A condition is one thing that a selector or an at-rule requires of the page:

    .brand-b { }                                ".brand-b"
    [data-theme="dark"] { }                     "data-theme=dark"
    @media (prefers-color-scheme: dark) { }     "scheme=dark"
    @media print { }                            "@print"
    :root { }                                   no condition
"""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from context_gates.tokens.definition import SUPPORTS, Words, find_theme_words
from context_gates.tokens.scan import css

#: Conditions that must all be met, from the outermost to the innermost.
Conditions = tuple[str, ...]
#: Starts a condition on a sibling or a child. An element inherits no tokens from those.
NOT_INHERITED = "~"

#: The most conditions, and the most alternatives, that a block keeps. Nested selector lists
#: multiply, so there has to be a limit.
_MAX_PER_BLOCK = 16

_IGNORED_IN_PRELUDE = (
    r"(?s)/\*.*?(?:\*/|\Z)|//[^\n]*"  # comments
    r"|:not\([^)]*\)?"
    r"|[\"']"  # quotes, but not the text between them
)
_CONDITION_IN_SELECTOR = (
    r"[.#][A-Za-z][\w-]*"  # .dark or #app
    r"|(?<=\[)[\w-]+(?:[~*]?=[\w-]+)?"  # the inside of [data-theme=dark]
    r"|scheme=\w+"
)
# The `:hover +` of `.a:hover + .b`, but not the `~=` of an attribute or the `+` of `2n + 1`.
_UP_TO_SIBLING_COMBINATOR = r"[^\s>+~]* ?[+~](?![=\d]| \d)"
# `and (min-width: 40em)` or `(min-width: 40em) and`.
_JOINED_MEDIA_FEATURE = r"and (\([^()=]*\))|(\([^()=]*\)) and"


class Block(NamedTuple):
    """The innermost pair of braces around a statement."""

    #: The block applies if any one of these is met. `.a .b, .c` gives ((".a", ".b"), (".c",)).
    alternatives: tuple[Conditions, ...] = ((),)
    #: The selector or at-rule before the opening brace, or "" outside all blocks.
    prelude: str = ""


def walk_statements(text: str, syntax: str) -> Iterator[tuple[css.Statement, Block]]:
    """Yield each statement of a style sheet, with the block that it is in.

    In the text of a statement, comments, strings and URLs are replaced by spaces.
    """
    open_blocks = [Block()]
    for statement in css.split_statements(css.mask(text, syntax), syntax):
        yield statement, open_blocks[-1]
        if statement.end_mark == "{":
            # Not `statement.text`, in which the "dark" of [data-theme="dark"] is blanked out.
            written = text[statement.start : statement.end]
            prelude = re.sub(_IGNORED_IN_PRELUDE, "", written).strip()
            open_blocks.append(_nest_block(open_blocks[-1], prelude))
        elif statement.end_mark == "}" and len(open_blocks) > 1:
            open_blocks.pop()


def _nest_block(parent: Block, prelude: str) -> Block:
    """Return the block that a selector or at-rule (the `prelude`) opens inside `parent`.

    It has the conditions of both:

        .a { .b, .c { } }    gives ((".a", ".b"), (".a", ".c"))
        .a { & + .b { } }    gives (("~.a", ".b"),), where "~" says that `.a` is only a sibling

    Nested selector lists multiply, so each list is cut off at `_MAX_PER_BLOCK` items.
    """
    outer_alternatives = parent.alternatives
    selects_sibling = prelude.lstrip("& ").startswith(("+", "~"))  # as in `& + .b`
    if selects_sibling:
        outer_alternatives = tuple(_mark_last_not_inherited(outer) for outer in parent.alternatives)
    inner_alternatives = _parse_prelude(prelude)[:_MAX_PER_BLOCK]

    combined = []
    for outer, inner in product(outer_alternatives, inner_alternatives):
        combined.append((*outer, *inner)[:_MAX_PER_BLOCK])
    distinct = tuple(dict.fromkeys(combined))
    return Block(distinct[:_MAX_PER_BLOCK], prelude)


def _parse_prelude(prelude: str) -> list[Conditions]:
    """Return the alternative sets of conditions in the text before a `{`.

    The block applies if any one of the sets is met. An at-rule has one set. A selector list has one
    for each selector: `.a .b, .c` gives `[(".a", ".b"), (".c",)]`.
    """
    one_line = " ".join(prelude.split())
    # Both `scheme: dark` and `scheme = dark` become `scheme=dark`.
    normalized = re.sub(r"(?<=scheme) ?: ?| ?= ?", "=", one_line)
    if normalized.startswith("@"):
        return [_parse_at_rule(normalized)]
    return [_parse_selector(selector) for selector in normalized.split(",")]


def _parse_at_rule(at_rule: str) -> Conditions:
    """Return the conditions that an at-rule puts on its block.

    The caller has already rewritten `scheme: dark` as `scheme=dark`.

        @media (prefers-color-scheme=dark)        ("scheme=dark",)
        @media not (prefers-color-scheme=dark)    ("scheme=light",)
        @variant dark                             ("@dark",)
        @media print                              ("@print",)
        @supports (color: red)                    ("@supports",)
        @layer base                               (), as it always applies
    """
    keyword, _, query = at_rule.partition(" ")
    is_negated = query.startswith("not ")
    scheme = re.search(r"scheme=(\w+)", at_rule)
    if scheme:
        scheme_name = scheme[1]
        if is_negated:
            scheme_name = _opposite_scheme(scheme_name)
        return (f"scheme={scheme_name}", *_list_joined_features(query))
    if keyword == "@variant":
        return parse_tailwind_variant(query)
    if keyword in ("@media", "@mixin") or is_negated:
        return (f"@{query}",)
    if keyword == "@supports":
        return (SUPPORTS,)
    return ()


def _list_joined_features(query: str) -> list[str]:
    """List as conditions the features that `and` joins to the colour scheme in a media query.

    `(prefers-color-scheme=dark) and (min-width: 40em)` gives ["@(min-width: 40em)"].
    """
    # Each match has two groups, for a feature after the `and` or before it. One of them is empty.
    features = re.findall(_JOINED_MEDIA_FEATURE, query)
    return [f"@{after_and or before_and}" for after_and, before_and in features]


def _opposite_scheme(scheme_name: str) -> str:
    """Return "light" for "dark", and "dark" for anything else."""
    if scheme_name == "dark":
        return "light"
    return "dark"


def _parse_selector(selector: str) -> Conditions:
    """Return the conditions of one selector: `.a .b + .c` gives (".a", "~.b", ".c").

    The "~" marks a condition on a sibling or a child, from which the element inherits no tokens.
    """
    conditions = []
    for match in islice(re.finditer(_CONDITION_IN_SELECTOR, selector), _MAX_PER_BLOCK):
        before, after = selector[: match.start()], selector[match.end() :]
        _, _, since_last_parenthesis = before.rpartition(")")
        is_on_child = ":has(" in since_last_parenthesis  # the `.b` of `.a:has(.b)`
        is_on_sibling = re.match(_UP_TO_SIBLING_COMBINATOR, after)  # the `.b` of `.b + .c`
        if is_on_child or is_on_sibling:
            conditions.append(_mark_not_inherited(match[0]))
        else:
            conditions.append(match[0])
    return tuple(conditions)


def parse_tailwind_variant(variant: str) -> Conditions:
    """Return the conditions of a Tailwind variant, such as the `dark` of `dark:bg-black`.

    `dark` gives ("@dark",). `not-dark` gives none, as `:not(.dark)` does. A variant about a sibling
    or a child is marked as not inherited: `peer-hover` gives ("~peer-hover",).
    """
    if variant.startswith("not-"):
        return ()
    is_on_child_or_sibling = re.search(r"\b(?:has|peer)\b|[+~]", variant)
    if is_on_child_or_sibling:
        return (_mark_not_inherited(variant),)
    return (f"@{variant}",)


def _mark_last_not_inherited(conditions: Conditions) -> Conditions:
    """Mark the innermost condition as one on a sibling: (".a", ".b") gives (".a", "~.b")."""
    if not conditions:
        return ()
    *outer, innermost = conditions
    return (*outer, _mark_not_inherited(innermost))


def _mark_not_inherited(condition: str) -> str:
    """Mark a condition as one on a sibling or a child: ".a" gives "~.a".

    One that is already marked stays as it is. So does an at-rule, which is about the whole page.
    """
    if condition.startswith(("@", NOT_INHERITED)):
        return condition
    return NOT_INHERITED + condition


def find_condition_words(*conditions: str) -> Words:
    """Return the theme words in conditions: ".acme" and "data-theme=dark" give {"acme", "dark"}."""
    names = []
    for condition in conditions:
        _, _, after_equals_sign = condition.rpartition("=")  # without "=", the whole condition
        names.append(after_equals_sign)
    return find_theme_words(*names)
