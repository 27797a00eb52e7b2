"""This module names the type of numpy arrays, and stores the structs that hold arrays."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Array = NDArray[Any]


def dumps(value: Struct) -> bytes:
    """Encodes a struct as MessagePack. Pickle would be unsafe, since other people may write to the cache."""
    return msgspec.msgpack.encode(value, enc_hook=lambda array: (array.dtype.str, array.shape, array.tobytes()))


def decode_array(_: type, value: Any) -> Array:
    dtype, shape, data = value
    return np.frombuffer(data, dtype).reshape(shape)
