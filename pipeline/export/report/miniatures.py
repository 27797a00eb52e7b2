"""A miniature is a small copy of a texture. It is decoded once, for the report's list and for every preview."""

import msgspec
from msgspec import Struct


class Miniature(Struct, array_like=True):
    size: tuple[int, int]
    """This is the size of the original image."""
    jpeg: bytes
    mipmaps: list[tuple[int, int, bytes]]


loads = msgspec.msgpack.Decoder(Miniature).decode
