"""This module says where things go in the build directory. docs/outputs.md describes the files."""

from collections.abc import Collection
from typing import Final, Literal

from pipeline.names import file_name, marked

FORMAT = 1
INDEX = "index.json"
CATALOGUE = "catalogue.json"
REPORT = "report/index.html"
GAME = "game"
PALETTE = "palette.zip"
NIGHTLY = "nightly"
REQUESTS = ".requests.json"
STATE = ".state"
STORE = f"{STATE}/store"
MARKER = "made-by-meteor-pipeline.txt"
"""This file marks folders that users copy into their projects, so that they are never read as the game's files."""
RESCUED = ".rescued"
_VARIANTS = ("alpha", "key", "additive", "additive-s", "additive-sa", "shadow", "multiply", "atlas")
LEVEL_FILES = {"gltf": "level.gltf", "collision": "collision.gltf", "json": "level.json"}
PACKED_ASSETS: Final = ("model", "effect", "fighter")
ALL_OF_A_KIND: dict[str, Literal["model", "effect", "fighter"]] = {f"{kind}s": kind for kind in PACKED_ASSETS}
"""Each of these subjects means every asset of one kind."""
FLAKE = "textures/snowflake.png"
SHARED_FRAMES = "fighters/shared.frames.bin"
FACES = ("px", "nx", "py", "ny", "pz", "nz")


def level(level_id: str, name: str) -> str:
    return f"levels/{file_name(level_id)}/{name}"


def probe(level_id: str, name: str) -> str:
    return level(level_id, f"probes/{file_name(name)}")


def faces(folder: str) -> list[str]:
    return [f"{folder}/{face}.png" for face in FACES]


def probe_files(folder: str) -> list[str]:
    return [*faces(folder), f"{folder}/panorama.png", f"{folder}/cube.dds"]


def asset(kind: str, name: str, suffix: str) -> str:
    return f"{kind}s/{file_name(name)}{suffix}"


def name_of_subject(subject: str) -> str:
    """Returns a subject as a part of a path. The subject is a level's id, or a kind and a name, as in model/bbox01."""
    kind, slash, name = subject.partition("/")
    return asset(kind, name, "") if slash and kind in PACKED_ASSETS else file_name(subject)


def pack(subject: str, first_object: str | None = None) -> str:
    """Returns a pack's path without its suffix."""
    if first_object is None:
        return f"packs/{name_of_subject(subject)}"
    name = file_name(first_object)
    return f"packs/{file_name(subject)}/{first_object if name == first_object.lower() else name}"


def texture(folder: str, name: str, *variants: str) -> str:
    """Returns a texture's path without the last suffix, which depends on the image.

    The source's whole name is kept, since sky.jpg is not sky.bmp.
    """
    _, dot, suffix = name.rpartition(".")
    # Otherwise "sky" would become sky.png, and "a.jpg.alpha" the same file as the variant of a.jpg.
    own = file_name(name) if dot and suffix not in _VARIANTS else marked(file_name(name), name)
    return ".".join(filter(None, ("/".join(["textures", *map(file_name, folder.split("/")), own]), *variants)))


def sky(name: str) -> str:
    return f"textures/sky/{file_name(name)}"


def sound(name: str) -> str:
    return f"sounds/{file_name(name)}"


def game_file(path: str) -> str:
    """Returns where a file for the game goes. `path` is the file's path in an install of the game."""
    return f"{GAME}/{path}"


def state(path: str) -> str:
    return f"{STATE}/{path}"


def is_handed_over(path: str) -> bool:
    """Returns whether an output is written only if it is missing. Once an engine changes it, the engine owns it."""
    return path.startswith(("textures/", "levels/", "godot/")) and path.endswith((".png.import", ".jpg.import"))


def is_state(path: str) -> bool:
    """Returns whether an output is only for later steps to read, and is never published."""
    return path.startswith(f"{STATE}/")


def is_within(path: str, roots: Collection[str]) -> bool:
    """Returns whether a path lies in one of `roots`, the build directory's files or folders, and cannot lead out."""
    top, *rest = path.split("/")
    return top in roots and all(part.strip(". ") and not set(part) & set("\\:\0") for part in rest)
