"""Adds hooks to .pre-commit-config.yaml as text, so that nothing else in it changes."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import yaml

from context_gates import gates
from context_gates.commands.init.origin import Pin
from context_gates.text.encoding import decode_utf8, utf8_mark
from context_gates.text.errors import Unreadable
from context_gates.text.lines import line_end
from context_gates.text.words import listing

FILE = ".pre-commit-config.yaml"
RUNNER = "pre-commit"

_DASH = re.compile(r"^( *)-\s", re.MULTILINE)


def by_hand(hooks: list[str]) -> str:
    return f"add {listing(hooks)} by hand, as docs/ci.md of context-gates shows"


def is_ours(repo: object, ids: Sequence[object]) -> bool:
    """Whether an entry pins this project. A fork or a mirror may have any address."""
    return repo not in (None, "local") and bool(ids) and all(each in gates.IDS for each in ids)


def missing(config: bytes | None, hooks: list[str]) -> list[str]:
    repos = _member(_compose(_text(config)), "repos")
    present = {hook for entry in _items(repos) for hook in _ids(entry)}
    return [hook for hook in hooks if hook not in present]


def with_hooks(config: bytes | None, hooks: list[str], pin: Callable[[], Pin]) -> bytes:
    text = _text(config)
    text += "" if text.endswith("\n") or not text else "\n"
    repos = _member(_compose(text), "repos")
    ours = next((e for e in _items(repos) if is_ours(_value(e, "repo"), _ids(e))), None)
    lines = [f"- id: {hook}" for hook in hooks]
    if ours is None:
        repo, rev = map(_scalar, pin())
        lines = [f"- repo: {repo}", f"  rev: {rev}", "  hooks:", *(f"    {line}" for line in lines)]
    if repos is None:
        text += "repos:\n" + "".join(f"  {line}\n" for line in lines)
    else:
        text = _appended(text, _member(ours, "hooks") or repos, lines)

    old = config or b""
    new = utf8_mark(old) + text.encode().replace(b"\n", line_end(old))
    with suppress(Unreadable):
        if not missing(new, hooks):
            return new
    raise Unreadable(FILE, "its list is not written with `-`, one item a line", by_hand(hooks))


def _text(config: bytes | None) -> str:
    return decode_utf8(FILE, config or b"").replace("\r\n", "\n")


def _compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        reason = f"it is not valid YAML ({' '.join(str(error).split())})"
        raise Unreadable(FILE, reason, "mend it and run this again") from None
    return root


def _member(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _value(node: yaml.Node, key: str) -> str | None:
    found = _member(node, key)
    return found.value if isinstance(found, yaml.ScalarNode) else None


def _ids(entry: yaml.Node) -> list[str | None]:
    return [_value(hook, "id") for hook in _items(_member(entry, "hooks"))]


def _appended(text: str, sequence: yaml.Node, lines: list[str]) -> str:
    """The text is left as it is if the list is in flow style, or is no list."""
    start, end = sequence.start_mark.index, sequence.end_mark.index
    if not sequence.value or sequence.tag.endswith(":null"):
        head = text[:start].rstrip(" ")
        text = head + text[end:]
        position, indent = text.index("\n", len(head)) + 1, 2
    elif isinstance(sequence, yaml.SequenceNode) and not sequence.flow_style:
        dash = _DASH.search(text, text.rfind("\n", 0, start) + 1)  # `start` may be at an anchor
        indent = len(dash[1]) if dash else 0
        # The comments that follow the last item belong to whatever comes next.
        body = text[: text.rfind("\n", 0, end) + 1].splitlines(keepends=True)
        while not body[-1].strip() or re.match(rf" {{0,{indent}}}#", body[-1]):
            body.pop()
        position = sum(map(len, body))
    else:
        return text
    return text[:position] + "".join(f"{' ' * indent}{line}\n" for line in lines) + text[position:]


def _scalar(value: str) -> str:
    is_plain = re.fullmatch(r"[\w/.][\w/.:@~+-]*", value) and yaml.safe_load(value) == value
    return value if is_plain else json.dumps(value, ensure_ascii=False)
