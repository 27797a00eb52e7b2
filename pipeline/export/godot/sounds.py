"""This module finds the sound files that Godot cannot import. A scene that refers to such a file does not open."""

from pipeline.findings import Finding
from pipeline.phrases import phrase

_PCM_AND_FLOAT = (b"\x01\x00", b"\x03\x00")


def refusal(path: str, data: bytes) -> Finding | None:
    encoding = data.partition(b"fmt ")[2][4:6]
    if path.endswith((".mp3", ".ogg")) or (path.endswith(".wav") and encoding in _PCM_AND_FLOAT):
        return None
    words = (
        phrase("Godot cannot play this file."),
        phrase("It is silent there."),
        phrase("Save it as an uncompressed WAV."),
    )
    return Finding("warning", "unplayable-sound", path, None, *words, path.rpartition("/")[2])
