"""numpy arrays, and storing the structs that hold them."""

from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Array = NDArray[Any]


def dumps(value: Struct) -> bytes:
    """Not pickle: these bytes may come back from a cache that other people write to."""
    return msgspec.msgpack.encode(value, enc_hook=lambda array: (array.dtype.str, array.shape, array.tobytes()))


def decode_array(_: type, value: Any) -> Array:
    dtype, shape, data = value
    return np.frombuffer(data, dtype).reshape(shape)
