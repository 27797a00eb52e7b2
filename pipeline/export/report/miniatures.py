"""A texture's small copy. One decoding serves the report's list and every preview that shows the texture."""

import msgspec
from msgspec import Struct


class Miniature(Struct, array_like=True):
    size: tuple[int, int]
    """The size of the whole image."""
    jpeg: bytes
    mipmaps: list[tuple[int, int, bytes]]


loads = msgspec.msgpack.Decoder(Miniature).decode
