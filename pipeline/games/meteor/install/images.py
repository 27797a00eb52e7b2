"""A stage's new pak holds all that the old pak held, and each texture in a form that the game reads."""

from posixpath import splitext

from PIL import Image
from xxhash import xxh32_hexdigest

from pipeline import layout
from pipeline.engine.steps import Job
from pipeline.games.copies import is_of_a_mod
from pipeline.games.editing import LoadPicture
from pipeline.games.meteor.formats import ifl, pak
from pipeline.games.meteor.install import names
from pipeline.games.meteor.textures import PATCH, home_of
from pipeline.io import images
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.scene.textures import Picture, Texture

_READ_BY_THE_GAME = {".bmp": "BMP", ".jpg": "JPEG", ".tga": "TGA"}
_BLANK_FRAME = "blank_frame.tga"


def write_pak(
    job: Job, stage: str, old: list[Source], textures: dict[str, Texture], load: LoadPicture, encoding: str | None
) -> dict[str, str]:
    """Writes a stage's pak, and returns each texture's name in it. `old` has the entries of the pak it replaces."""
    new = _Pak(job, stage, old, load, names.code_page_to_write(encoding))
    renamed = {name: new.add_texture(name, texture) for name, texture in textures.items()}
    job.write(layout.game_file(f"{stage}.pak"), pak.write_entries(new.entries))
    return renamed


class _Pak:
    def __init__(self, job: Job, stage: str, old: list[Source], load: LoadPicture, encoding: str) -> None:
        self._read, self._stage, self._load, self._encoding = job.read, stage, load, encoding
        self.entries = {self._stored_name(source): job.read(source) for source in old}
        self._paths: dict[str, list[bytes]] = {}
        for path in self.entries:
            self._paths.setdefault(base_name(path.decode(encoding, "replace")), []).append(path)
        self._pictures: dict[tuple[str, ...], str] = {}

    def _stored_name(self, source: Source) -> bytes:
        """Returns an entry's name as bytes. zipfile reads a name as cp437 unless it is marked as UTF-8.

        The game does not know UTF-8, so such a name is encoded in the game's code page.
        """
        try:
            return source.entry.encode("cp437")
        except UnicodeError:
            return source.entry.encode(self._encoding, "replace")

    def add_texture(self, texture_name: str, texture: Texture) -> str:
        home, name = home_of(texture_name, self._stage)
        frames = [picture and self._add_picture(picture, home) for picture in texture.frames]
        if not texture.fps:
            return frames[0] or name
        if None in frames:
            self._put(_BLANK_FRAME, _as_tga(Image.new("RGB", (8, 8), "white")))
        if home != self._stage or not names.fits(name, self._encoding):
            name = _new_name(name, home, ".ifl")
        listing = ifl.write([frame or _BLANK_FRAME for frame in frames], self._encoding)
        if listing.lower().split() != self._held(name).lower().split():
            self._put(name, listing)
        return name

    def _add_picture(self, picture: Picture, home: str) -> str:
        key = home, picture.name, picture.alpha
        if key not in self._pictures:
            self._pictures[key] = self._copy_or_convert(picture, home)
        return self._pictures[key]

    def _copy_or_convert(self, picture: Picture, home: str) -> str:
        name = picture.name
        files = {name: picture.image} | ({f"{splitext(name)[0]}.bmp": picture.mask} if picture.mask else {})
        ours = {file: source for file, source in files.items() if not _is_in_the_patch(source)}
        # The game's own TexturePatch would hide a mod's patch.
        keeps_name = home == self._stage and names.fits(name, self._encoding) and not (ours and PATCH in picture.folder)
        if keeps_name and all(self._is_readable(file, source) for file, source in ours.items()):
            for file, source in ours.items():
                if self._read(source) != self._held(file):
                    self._put(file, self._read(source))
            return name
        if not (keeps_name and name.endswith(".tga")):
            name = _new_name(name, f"{home} {picture.alpha}", ".tga")
        self._put(name, _as_tga(self._load(picture, self._read)))
        return name

    def _is_readable(self, name: str, source: Source) -> bool:
        return _READ_BY_THE_GAME.get(splitext(name)[1]) == images.format_of(self._read(source), source.label)

    def _held(self, name: str) -> bytes:
        return self.entries[self._paths[name][0]] if name in self._paths else b""

    def _put(self, name: str, data: bytes) -> None:
        for path in self._paths.setdefault(name, [f"{self._stage}/{name}".encode(self._encoding)]):
            self.entries[path] = data


def _is_in_the_patch(source: Source) -> bool:
    return bool(source.entry) and base_name(source.path).startswith(PATCH) and not is_of_a_mod(source)


def _new_name(name: str, origin: str, suffix: str) -> str:
    """Returns a short name that no other entry has."""
    stem = "".join(letter for letter in splitext(name)[0] if letter.isascii() and letter.isalnum())[:16]
    return f"{stem}_{xxh32_hexdigest(f'{origin}/{name}'.encode(errors='replace'))}{suffix}"


def _as_tga(image: Image.Image) -> bytes:
    """A TGA has its own alpha, whatever its name is."""
    return images.encode(image.convert("RGBA"), "TGA")
