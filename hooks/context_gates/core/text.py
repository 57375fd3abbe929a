"""Bytes to text, and offsets to lines and columns."""

import codecs
import re
from bisect import bisect_right
from functools import cached_property

from context_gates.core.errors import Binary, Unreadable

_LINE_END = re.compile(r"\r\n?|\n")
_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
)
_SAVE_AS_UTF8 = "save it as UTF-8"


def decode(path: str, data: bytes) -> str:
    """Text however it was saved: UTF-8, UTF-16, UTF-32, or else Windows' Latin-1."""
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    if b"\0" in data:
        raise Binary(path, "the file holds NUL bytes: it is binary, or UTF-16", _SAVE_AS_UTF8)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def decode_narrow(path: str, data: bytes) -> str:
    """Text for a reader that assumes UTF-8: it survives Latin-1, but not UTF-16."""
    if encoding := _wide_encoding(data):
        raise Unreadable(path, f"the file is saved as {encoding}, not UTF-8", _SAVE_AS_UTF8)
    return decode(path, data)


def decode_utf8(path: str, data: bytes) -> str:
    """Text in a format that requires UTF-8."""
    text = decode_narrow(path, data)
    try:
        data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()
        reason = f"byte 0x{error.object[error.start]:02x} is not valid UTF-8"
        raise Unreadable(path, reason, _SAVE_AS_UTF8, *Lines(before).place(len(before))) from None
    return text


def _wide_encoding(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _WIDE_MARKS if data.startswith(mark)), None)


def utf8_mark(data: bytes) -> bytes:
    """The byte order mark that the file starts with, or nothing."""
    return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""


def line_end(data: bytes) -> bytes:
    """The line end that new lines in this file should have."""
    return b"\r\n" if data.partition(b"\n")[0].endswith(b"\r") else b"\n"


def line_count(text: str) -> int:
    """As `wc -l`, but a last line without a line end counts too."""
    return text.count("\n") + (text[-1:] not in ("", "\n"))


def append_block(data: bytes, block: bytes) -> bytes:
    """`data`, a blank line, then `block`."""
    end = line_end(data)
    while data and not data.endswith((b"\n\n", b"\n\r\n")):
        data += end
    return data + block


class Lines:
    """Finds lines in a text by character offset. Lines and columns count from 1."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self._text))]

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def around(self, offset: int, reach: int = 200) -> tuple[str, str]:
        """What stands before and after `offset` on its line, up to `reach` characters each."""
        line, column = self.place(offset)
        end = self._starts[line] if line < len(self._starts) else len(self._text)
        before = self._text[offset - min(column - 1, reach) : offset]
        return before, self._text[offset : min(end, offset + reach)].rstrip("\r\n")


class CharOffsets:
    """Turns the UTF-8 offsets that parsers give into character offsets."""

    def __init__(self, data: bytes) -> None:
        trailing = () if data.isascii() else re.finditer(rb"[\x80-\xbf]", data)
        self._trailing_bytes = [byte.start() for byte in trailing]

    def __call__(self, byte_offset: int) -> int:
        return byte_offset - bisect_right(self._trailing_bytes, byte_offset - 1)
