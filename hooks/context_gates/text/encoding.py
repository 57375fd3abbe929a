"""Bytes to text."""

import codecs
from json import detect_encoding

from context_gates.text.errors import Binary, Unreadable
from context_gates.text.lines import Lines

_SAVE_AS_UTF8 = "save it as UTF-8"


def decode(path: str, data: bytes) -> str:
    text = data.decode(detect_encoding(data), "replace")
    if "\0" in text:
        raise Binary(path, "the file holds NUL bytes, so it is not text", _SAVE_AS_UTF8)
    return text


def decode_narrow(path: str, data: bytes) -> str:
    """Text for a reader that assumes UTF-8, as agent tools do. It survives a stray byte."""
    text = decode(path, data)
    if not (encoding := detect_encoding(data)).startswith("utf-8"):
        raise Unreadable(path, f"the file is saved as {encoding.upper()}, not UTF-8", _SAVE_AS_UTF8)
    return text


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


def utf8_mark(data: bytes) -> bytes:
    """The byte order mark that the file starts with, or nothing."""
    return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
