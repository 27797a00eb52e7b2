"""Text files, however they were saved."""

import msgspec

from pipeline import limits


def decode(data: bytes, file: str, code_page: str) -> str:
    """Unicode or `code_page` as text whose lines end in LF. A byte that does not decode never fails a file."""
    limits.require(len(data), limits.TEXT_BYTES, "bytes of text", file)
    encoding = encoding_of(data, "utf-8", "utf-8-sig", "utf-16", code_page)
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def readable_json(content: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(content), indent=1) + b"\n"


def encoding_of(data: bytes, *candidates: str) -> str:
    """The likeliest of the candidates, or the last if none fits."""
    if data.isascii():  # As nearly every file is. Loading chardet takes half as long as a no-op build.
        return "ascii"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=candidates, no_match_encoding=candidates[-1])
    return found["encoding"] or candidates[-1]
