"""A .res file holds one resource. It refers to no other file, since Godot misreads relative paths in this format."""

import struct

import numpy as np

from pipeline.export.godot.values import NodePath, Numbers, Resource

_BOOL, _FLOAT, _STRING, _AABB, _NODE_PATH, _DICTIONARY, _ARRAY, _BYTES = 2, 4, 5, 15, 22, 26, 30, 31
_FLOATS, _VECTORS, _INTEGER = 33, 35, 40
_INLINE = 0x80000000
"""If a name's length has this bit set, the name follows at once, and is not in the file's table of names."""
_VERSIONS = 4, 4, 6
"""These are Godot's major and minor versions, and the version of the format."""
_NAMED_IDS_AND_UIDS, _NO_UID = 3, -1


def binary_file(resource: Resource) -> bytes:
    kind, properties = _string(resource.kind), resource.properties
    header = (
        b"RSRC" + struct.pack("<5I", 0, 0, *_VERSIONS) + kind + struct.pack("<QIq44x", 0, _NAMED_IDS_AND_UIDS, _NO_UID)
    )
    header += struct.pack("<3I", 0, 0, 1) + _string("local://0")  # It counts names, other files and own resources.
    body = (part for name, value in properties.items() for part in (_string(name, _INLINE), _value(value)))
    return b"".join(
        [header, struct.pack("<Q", len(header) + 8), kind, struct.pack("<I", len(properties)), *body, b"RSRC"]
    )


def _string(text: str, flag: int = 0) -> bytes:
    data = text.encode(errors="replace") + b"\0"
    return struct.pack("<I", len(data) | flag) + data


def _value(value: object) -> bytes:
    match value:
        case str():
            return struct.pack("<I", _STRING) + _string(value)
        case bool():
            return struct.pack("<2I", _BOOL, value)
        case int():
            return struct.pack("<Iq", _INTEGER, value)
        case float():
            return struct.pack("<If", _FLOAT, value)
        case bytes():
            return struct.pack("<2I", _BYTES, len(value)) + value + bytes(-len(value) % 4)
        case np.ndarray():
            return (
                struct.pack("<2I", _FLOATS if value.ndim == 1 else _VECTORS, len(value)) + value.astype("<f4").tobytes()
            )
        case Numbers("AABB", numbers):
            return struct.pack("<I6f", _AABB, *numbers)
        case NodePath(path):
            nodes, *properties = path.split(":")
            names = b"".join(_string(name, _INLINE) for name in (*nodes.split("/"), *properties))
            return struct.pack("<I2H", _NODE_PATH, nodes.count("/") + 1, len(properties)) + names
        case list():
            return struct.pack("<2I", _ARRAY, len(value)) + b"".join(map(_value, value))
        case dict():
            return struct.pack("<2I", _DICTIONARY, len(value)) + b"".join(
                _value(k) + _value(v) for k, v in value.items()
            )
    raise TypeError(value)
