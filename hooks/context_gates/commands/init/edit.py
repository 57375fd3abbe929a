"""A change to a file of the team's, which keeps the way in which it is saved."""

from typing import NamedTuple

from context_gates.text.encoding import decode_utf8, utf8_mark
from context_gates.text.lines import line_end


class Edit(NamedTuple):
    path: str
    old: bytes | None
    new: bytes


def text_of(path: str, data: bytes | None) -> str:
    """With plain line ends, also after the last line."""
    text = decode_utf8(path, data or b"").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") or not text else f"{text}\n"


def to_text(path: str, old: bytes | None, text: str) -> Edit:
    data = old or b""
    return Edit(path, old, utf8_mark(data) + text.encode().replace(b"\n", line_end(data)))
