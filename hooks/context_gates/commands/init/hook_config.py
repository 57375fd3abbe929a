"""Adds hooks to .pre-commit-config.yaml as text, so that nothing else in it changes."""

import codecs
import json
import re
from collections.abc import Callable, Iterator

import yaml

from context_gates import gates
from context_gates.commands.init.origin import Pin
from context_gates.core.errors import Unreadable
from context_gates.core.text import decode_utf8, line_end

FILE = ".pre-commit-config.yaml"

_BY_HAND = "add the hooks by hand, as the README shows"


def missing(config: bytes | None, hooks: list[str]) -> list[str]:
    repos = _member(_compose(_text(config)), "repos")
    present = {hook for entry in _items(repos) for hook in _ids(entry)}
    return [hook for hook in hooks if hook not in present]


def with_hooks(config: bytes | None, hooks: list[str], pin: Callable[[], Pin]) -> bytes:
    text = _text(config)
    text += "" if text.endswith("\n") or not text else "\n"
    repos = _member(_compose(text), "repos")
    ours = next(filter(_is_ours, _items(repos)), None)
    lines = [f"- id: {hook}" for hook in hooks]
    if ours is None:
        repo, rev = map(_scalar, pin())
        lines = [f"- repo: {repo}", f"  rev: {rev}", "  hooks:", *(f"    {line}" for line in lines)]
    if repos is None:
        text += "repos:\n" + "".join(f"  {line}\n" for line in lines)
    else:
        text = _appended(text, _member(ours, "hooks") or repos, lines)

    mark = codecs.BOM_UTF8 if config and config.startswith(codecs.BOM_UTF8) else b""
    new = mark + text.encode().replace(b"\n", line_end(config or b""))
    if missing(new, hooks):
        raise Unreadable(FILE, "its layout leaves no safe place for the hooks", _BY_HAND)
    return new


def _text(config: bytes | None) -> str:
    return decode_utf8(FILE, config or b"").replace("\r\n", "\n")


def _compose(text: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise Unreadable(
            FILE, f"it is not valid YAML ({' '.join(str(error).split())})", _BY_HAND
        ) from None
    return root


def _member(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _ids(entry: yaml.Node) -> Iterator[str]:
    found = (_member(hook, "id") for hook in _items(_member(entry, "hooks")))
    return (node.value for node in found if isinstance(node, yaml.ScalarNode))


def _is_ours(entry: yaml.Node) -> bool:
    repo = _member(entry, "repo")
    return repo is not None and repo.value != "local" and any(h in gates.IDS for h in _ids(entry))


def _appended(text: str, sequence: yaml.Node, lines: list[str]) -> str:
    start, end = sequence.start_mark.index, sequence.end_mark.index
    if not sequence.value:  # `repos:` or `repos: []`
        head = text[:start].rstrip(" ")
        text = head + text[end:]
        position, indent = text.index("\n", len(head)) + 1, 2
    elif isinstance(sequence, yaml.SequenceNode) and not sequence.flow_style:
        # The comments that follow the last item belong to whatever comes next.
        body = text[: text.rfind("\n", 0, end) + 1].splitlines(keepends=True)
        while not body[-1].strip() or re.match(rf" {{0,{sequence.start_mark.column}}}#", body[-1]):
            body.pop()
        position = sum(map(len, body))
        indent = sequence.start_mark.column
    else:
        raise Unreadable(FILE, "its list is written in flow style, as [...]", _BY_HAND)
    return text[:position] + "".join(f"{' ' * indent}{line}\n" for line in lines) + text[position:]


def _scalar(value: str) -> str:
    is_plain = re.fullmatch(r"[\w/.][\w/.:@~+-]*", value) and yaml.safe_load(value) == value
    return value if is_plain else json.dumps(value, ensure_ascii=False)
