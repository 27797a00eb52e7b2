"""Where things go in the build directory. docs/outputs.md describes them."""

from collections.abc import Collection

from pipeline.names import file_name

FORMAT = 1
INDEX = "index.json"
REPORT = "report/index.html"
NIGHTLY = "nightly"
STATE = ".state"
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


def pack(level_id: str, first_object: str | None = None) -> str:
    if first_object is None:
        return f"packs/{file_name(level_id)}.glb"
    name = file_name(first_object)
    return f"packs/{file_name(level_id)}/{first_object if name == first_object.lower() else name}.glb"


def texture(folder: str, name: str, *variants: str) -> str:
    """Without the suffix, which depends on the image. The whole source name stays: sky.jpg is not sky.bmp."""
    return ".".join(filter(None, ("/".join(["textures", *map(file_name, [*folder.split("/"), name])]), *variants)))


def state(path: str) -> str:
    return f"{STATE}/{path}"


def is_within(path: str, roots: Collection[str]) -> bool:
    """Whether a path lies in one of those files or folders of the build directory, and cannot lead out of it."""
    top, *rest = path.split("/")
    return top in roots and all(part.strip(". ") and not set(part) & set("\\:\0") for part in rest)
