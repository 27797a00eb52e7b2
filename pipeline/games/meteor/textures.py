"""This module finds a texture where the game does, and gives it the alpha that its name asks for."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from posixpath import splitext

from msgspec import Struct

from pipeline.engine.steps import Job
from pipeline.findings import Finding
from pipeline.games.base import IMAGE_SUFFIXES, AssetFiles, missing_image
from pipeline.games.copies import differing_copy, is_of_a_mod
from pipeline.games.meteor.formats import ifl
from pipeline.io import text
from pipeline.io.files import Files, folder_of, in_resources, key_of
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.phrases import Phrase, phrase
from pipeline.scene.textures import Alpha, Picture, Texture

PATCH, LOOSE = "texturepatch", "loose"
PAKS = {"model": "ctexture", "effect": "etexture", "fighter": "ptexture"}
_PAK_FOLDER = re.compile(r"\b(sn\d+|[cep]texture)\b")
_UNTEXTURED = phrase("Its faces show their vertex colour alone.")


def read_frames(job: Job, source: Source, encoding: str | None) -> list[str]:
    return ifl.read(text.decode(job.read(source), source.label, encoding), source.label)


def pak_of(asset: AssetFiles) -> str:
    return PAKS.get(asset.kind, asset.name)


def borrowed(stage: str, name: str) -> str:
    """Returns the name under which a GLB uses another stage's texture. No file can have such a name."""
    return f"{stage}|{base_name(name)}"


def home_of(name: str, own_pak: str) -> tuple[str, str]:
    """Returns the pak in which a texture is looked up, and its name there."""
    pak, _, name = name.rpartition("|")
    return pak or own_pak, name


def in_glb(stage: str, name: str, image: Source, wants_alpha: bool) -> Texture:
    return Texture([Picture(f"{stage}.glb", name, image, alpha_of(name, False) if wants_alpha else "none")])


def alpha_of(name: str, in_flip_book: bool) -> Alpha:
    if name.endswith(".tga"):
        return "own"
    if name.startswith("a") or (name.startswith("km") and not in_flip_book):
        return "mask"
    return "corner-key" if name.startswith("k") else "none"


def _conversions(name: str, alpha: Alpha) -> list[str]:
    """Returns the names that a user's converted copy may have. A masked texture's .bmp is its mask, not a copy."""
    replaced = [splitext(name)[0] + suffix for suffix in IMAGE_SUFFIXES if (alpha, suffix) != ("mask", ".bmp")]
    return replaced + [name + suffix for suffix in IMAGE_SUFFIXES]


class Search(Struct):
    """A search looks up textures in the order that applies to one stage or model."""

    files: Files
    paks: tuple[str, str]
    asker: Source
    frames_of: Callable[[Source], list[str]]
    digest_of: Callable[[Source], str]

    def texture(self, name: str, alpha: bool) -> Texture:
        findings: list[Finding] = []
        if not name.endswith(".ifl"):
            return Texture([self._picture(name, alpha, None, findings)], findings)
        found = self.find(name)
        if not found:
            return Texture([None], [self._missing("texture", name, self.asker, _UNTEXTURED)])
        folder, source = found
        frames = self.frames_of(source)
        pictures = {frame: self._picture(frame, alpha, source, findings) for frame in dict.fromkeys(frames)}
        return Texture([pictures[frame] for frame in frames], findings, ifl.FPS, folder)

    def find(self, name: str) -> tuple[str, Source] | None:
        return next(self.candidates(name), None)

    def candidates(self, name: str) -> Iterator[tuple[str, Source]]:
        """Yields each file of that name, with the folder that its output goes in. The file that is used comes first."""
        patch, own = self.paks
        yield from self._in_pak(patch, name)
        found = chain(self._in_pak(own, name), self._loose(name))
        yield from sorted(found, key=lambda pair: self._is_stray(pair[1])) if self.files.has_resources else found

    def _in_pak(self, pak: str, name: str) -> Iterator[tuple[str, Source]]:
        if source := self.files.in_folder(pak).get(name):
            yield pak, source
        if source := self.files.find_in_pak(pak, name):
            yield pak, source

    def _loose(self, name: str) -> Iterator[tuple[str, Source]]:
        """Yields the loose files of that name. A file beside the mesh comes before one whose path names the pak."""
        for source in sorted(self.files.every(name), key=self._remoteness):
            yield f"{LOOSE}/{folder_of(source)}".rstrip("/"), source

    def _is_stray(self, source: Source) -> bool:
        """In a Unity project, a file under Resources wins, unless its folder says that it belongs to another stage."""
        return not in_resources(key_of(source)) or self._is_of_another_pak(source)

    def _is_of_another_pak(self, source: Source) -> bool:
        paks = _PAK_FOLDER.findall(folder_of(source))
        return bool(paks) and self.paks[-1] not in paks

    def _unused_in_mods(self, name: str, chosen: Source) -> list[Source]:
        of_mods = [] if is_of_a_mod(chosen) else filter(is_of_a_mod, self.files.every(name))
        meant = (other for other in of_mods if not self._is_of_another_pak(other))
        return [other for other in meant if self.digest_of(other) != self.digest_of(chosen)]

    def _remoteness(self, source: Source) -> tuple[bool, ...]:
        return (
            self._is_stray(source),
            folder_of(source) != folder_of(self.asker),
            self.paks[-1] not in folder_of(source),
        )

    def _rival(self, name: str, chosen: Source) -> Source | None:
        """Returns a loose file that ranks as high as `chosen` but has different contents, if there is one."""
        equals = (other for other in self.files.every(name) if self._remoteness(other) == self._remoteness(chosen))
        return next((other for other in equals if self.digest_of(other) != self.digest_of(chosen)), None)

    def _picture(self, name: str, wants_alpha: bool, book: Source | None, findings: list[Finding]) -> Picture | None:
        stem, alpha = splitext(name)[0], alpha_of(name, book is not None)
        found = self.find(name) or next(filter(None, map(self.find, _conversions(name, alpha))), None)
        if not found:
            findings.append(self._missing("frame" if book else "texture", name, book or self.asker, _UNTEXTURED))
            return None
        folder, image = found
        if unused := self._unused_in_mods(name, image):
            findings.append(differing_copy(image, unused))
        elif folder.startswith(LOOSE) and (rival := self._rival(name, image)):
            message, consequence = (
                phrase('"{name}" could be {image} or {rival}.', name=name, image=image.label, rival=rival.label),
                phrase("The first is used."),
            )
            remedy = phrase("Put the right one in a folder called {pak}.", pak=self.paks[-1])
            findings.append(
                Finding("warning", "ambiguous-texture", self.asker.label, None, message, consequence, remedy, name)
            )
        if not wants_alpha or alpha != "mask":
            return Picture(folder, name, image, alpha if wants_alpha else "none")
        mask = found if name.endswith(".bmp") else self.find(f"{stem}.bmp") or self.find(f"{stem}.bmp.png")
        if not mask and (converted := self.find(f"{stem}.png")) and converted[1].key != image.key:
            mask = converted
        if not mask:
            findings.append(
                self._missing("mask", f"{stem}.bmp", book or self.asker, phrase('"{name}" has no alpha.', name=name))
            )
            return Picture(folder, name, image)
        # One image may meet different masks in different stages, and each pair needs its own output.
        return Picture("+".join(dict.fromkeys((folder, mask[0]))), name, image, "mask", mask[1])

    def _missing(self, kind: str, name: str, asker: Source, consequence: Phrase) -> Finding:
        pak = self.paks[-1]
        remedy = phrase("Add the image to {pak}.pak, or to a folder called {pak}.", pak=pak)
        return missing_image(kind, name, asker, phrase("{pak}.pak or any folder", pak=pak), consequence, remedy)

    def hidden(self, name: str, alpha: bool) -> Iterator[tuple[Source, Source]]:
        """Yields each file of a texture that hides an entry of a pak, with that entry."""
        pictures = list(filter(None, self.texture(name, alpha).frames))
        masks = (f"{splitext(picture.name)[0]}.bmp" for picture in pictures if picture.mask)
        for own in sorted({name, *(picture.name for picture in pictures), *masks}):
            first, *rest = [source for _, source in self.candidates(own)] or [self.asker]
            hidden = (
                self.files.twins.get(first.key, []) if first.entry else [other for other in rest if other.entry][:1]
            )
            yield from ((first, other) for other in hidden)
