"""Bytes to text."""

import codecs

from context_gates.text.errors import Binary, Unreadable
from context_gates.text.lines import Lines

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
