"""These functions decode text files, in whichever encoding the files were saved."""

import codecs

import msgspec

from pipeline import limits
from pipeline.findings import zeroed
from pipeline.phrases import phrase

_USUAL_CODE_PAGE = "gb18030"
_ZEROS = bytes(16)


def code_page(stated: str | None) -> str:
    return stated or _USUAL_CODE_PAGE


def require_text(data: bytes, file: str) -> None:
    """Refuses a file that is too large for text, or that has a run of zero bytes, which text never has."""
    limits.require(len(data), limits.TEXT_BYTES, phrase("bytes of text"), file)
    if b"\0" in data and (start := data.find(_ZEROS)) >= 0:
        raise zeroed(phrase("A part of this line"), file, data.count(b"\n", 0, start) + 1)


def decode(data: bytes, file: str, stated: str | None) -> str:
    """Returns a file as text whose lines end in LF. A byte that cannot be decoded is replaced, and is not an error.

    Short GBK text is often valid UTF-8 too. Such text is read as UTF-8, unless the user has stated an encoding.
    """
    require_text(data, file)
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8-sig"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif stated and is_valid_in(data, stated):
        encoding = stated
    else:
        encoding = encoding_of(data, "utf-8", "utf-16", code_page(stated))
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def is_valid_in(data: bytes, encoding: str) -> bool:
    return data.decode(encoding, "ignore").encode(encoding, "ignore") == data


def readable_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def encoding_of(data: bytes, *candidates: str) -> str:
    """Returns the likeliest of the candidate encodings, or the last candidate if none fits."""
    if data.isascii():  # Nearly every file is ASCII. Loading chardet takes half as long as a no-op build.
        return "ascii"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=candidates, no_match_encoding=candidates[-1])
    return found["encoding"] or candidates[-1]
