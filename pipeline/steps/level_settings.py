"""This module combines the command line, a level's settings and the general settings, and checks the result."""

from collections.abc import Iterator
from functools import cache

import msgspec
from msgspec import Struct

from pipeline import layout, limits
from pipeline.findings import BuildError, unknown
from pipeline.phrases import listed, phrase, term
from pipeline.scene.catalogue import Level
from pipeline.scene.materials import Blend
from pipeline.scene.options import ByObject, Mirror, SceneOptions, names_of
from pipeline.scene.start import PropState, Starts, state_in
from pipeline.scene.summary import Summary
from pipeline.settings import loading
from pipeline.settings.choices import LEVEL_CHOICES, Choices
from pipeline.settings.schema import LevelSettings, Probe, Reflection
from pipeline.steps.inputs import Inputs

CENTRE = "centre"


class ResolvedSettings(Struct):
    options: SceneOptions
    blend: dict[str, Blend]
    probes: dict[str, Probe]
    """These are the probes that are built with the level."""
    refused_mode: str | None
    """This is the mode that was asked for all levels, if this level does not offer it."""


def in_settings_file(inputs: Inputs, level: Level, name: str) -> str:
    """Returns what the settings file says of one of the level's choices."""
    entries = (inputs.settings, *(own for _, own in inputs.levels.settings.get(level.id, [])))
    values = [value for entry in entries if (value := getattr(entry, name, None)) is not None]
    return str(values[-1]).lower() if values else ""


def is_merged(inputs: Inputs, level: Level, choices: Choices) -> bool:
    return bool(loading.chosen({"merge": in_settings_file(inputs, level, "merge")} | choices, "merge"))


def not_offered(level: Level, mode: str, file: str = "", line: int | None = None) -> BuildError:
    return BuildError(
        phrase(
            "Level {level} ({title}) does not offer {mode}. It has {modes}.",
            level=level.id,
            title=level.name,
            mode=mode,
            modes=listed(level.modes),
        ),
        file,
        line,
    )


def resolve(inputs: Inputs, level: Level, choices: Choices) -> ResolvedSettings:
    typed = {name: loading.chosen(choices, name) for name in LEVEL_CHOICES if name in choices}
    general = msgspec.structs.replace(inputs.settings, **typed)
    mode, sun = general.mode and general.mode.lower(), inputs.game.sun(level)
    options = SceneOptions(
        mode, tuple(level.modes), sun, inputs.game.eye_metres, shadow_strength=general.shadow_strength
    )
    options.players = level.players
    blend: dict[str, Blend] = {}
    probes: dict[str, Probe] = {}
    reflections: dict[str, tuple[str, Reflection]] = {}
    for key, own in inputs.levels.settings.get(level.id, []):
        if own.mode and "mode" not in typed:
            options.mode = own.mode.lower()
            if options.mode not in level.modes:
                raise not_offered(level, options.mode, *inputs.config.place("levels", key, "mode"))
        if own.shadow_strength is not None and "shadow_strength" not in typed:
            options.shadow_strength = own.shadow_strength
        for name, probe in own.probes.items():
            if probe.position and probe.object:
                place = inputs.config.place("levels", key, "probes", name)
                raise BuildError(
                    phrase('The probe "{name}" has both a position and an object. Keep one.', name=name), *place
                )
        options.hide += own.hide
        options.remove += own.remove
        options.activate += own.activate
        options.clips |= own.clips
        options.frames |= own.frames
        blend |= own.blend
        probes |= own.probes
        limits.require(len(probes), limits.PROBES, phrase("probes"), *inputs.config.place("levels", key, "probes"))
        reflections |= {name: (key, reflection) for name, reflection in own.reflect.items()}
    for name, (key, reflection) in reflections.items():
        wanted = reflection.probe.lower()
        if wanted == CENTRE:
            probes.setdefault(CENTRE, Probe())
        elif wanted not in probes:
            raise unknown(
                phrase("probe"),
                wanted,
                [*probes, CENTRE],
                *inputs.config.place("levels", key, "reflect", name, "probe"),
            )
        faces = tuple(layout.faces(layout.probe(level.id, wanted)))
        options.mirrors[name] = Mirror(wanted, faces, reflection.tint, reflection.amount)
    refused = options.mode if options.mode not in level.modes else None
    if options.mode not in level.modes:
        options.mode = level.default_mode
    return ResolvedSettings(options, blend, probes, refused)


def require_objects(inputs: Inputs, level: Level, stage: Summary) -> None:
    """Raises an error if a setting names an object that the level lacks, since that is a typing mistake."""
    labels = {"object": list(stage.objects), "placement": [placement.label for placement in stage.placements]}
    spellings = cache(lambda what: {name for label in labels[what] for name in names_of(label)})
    for key, own in inputs.levels.settings.get(level.id, []):
        for keys, name in _objects_named(own):
            what = "placement" if keys[0] in ("clips", "frames", "activate") else "object"
            if name.lower() not in spellings(what):
                place = inputs.config.place("levels", key, *keys)
                raise unknown(
                    phrase("{what} in level {level} called", what=term(what), level=level.id),
                    name,
                    labels[what],
                    *place,
                )


def require_clips_and_materials(inputs: Inputs, level: Level, stage: Summary, models: dict[str, Summary]) -> None:
    for key, own in inputs.levels.settings.get(level.id, []):
        if own.blend:
            _require_materials(inputs, level, key, own, [stage, *models.values()])
        for placed in stage.placements if own.clips else ():
            for name in own.clips.keys() & names_of(placed.label):
                if placed.asset in models and own.clips[name] >= (count := len(models[placed.asset].clips)):
                    has = phrase("clips 0 to {last}", last=count - 1) if count else phrase("none")
                    message = phrase(
                        "There is no clip {clip}: {asset} has {has}.", clip=own.clips[name], asset=placed.asset, has=has
                    )
                    raise BuildError(message, *inputs.config.place("levels", key, "clips", name))


def require_frames(
    inputs: Inputs, level: Level, stage: Summary, models: dict[str, Summary], starts: Starts, options: SceneOptions
) -> None:
    clips = ByObject(options.clips)
    for key, own in inputs.levels.settings.get(level.id, []):
        for placed in (placed for placed in stage.placements if placed.asset in models):
            for name in own.frames.keys() & names_of(placed.label):
                spans, number = models[placed.asset].clips, clips.get(placed.label)
                if number is None:
                    number = (state_in(starts, options.mode, placed.entry) or PropState()).clip
                first, last = spans[number] if number < len(spans) else (0, 0)
                if not first <= own.frames[name] <= last:
                    message = phrase(
                        "{placed} plays clip {number}, which has the frames {first} to {last}.",
                        placed=placed.label,
                        number=number,
                        first=first,
                        last=last,
                    )
                    raise BuildError(
                        phrase("{message} Choose one of them.", message=message),
                        *inputs.config.place("levels", key, "frames", name),
                    )


def _require_materials(inputs: Inputs, level: Level, key: str, own: LevelSettings, assets: list[Summary]) -> None:
    known = {
        name for asset in assets for _, used in asset.surfaces for name in (used.name.lower(), used.texture) if name
    }
    for name in own.blend.keys() - known:
        place = inputs.config.place("levels", key, "blend", name)
        raise unknown(phrase("material in level {level} called", level=level.id), name, sorted(known), *place)


def _objects_named(own: LevelSettings) -> Iterator[tuple[tuple[str, ...], str]]:
    yield from (((key,), name) for key in ("hide", "remove", "activate") for name in getattr(own, key))
    yield from (((key, name), name) for key in ("clips", "frames", "reflect") for name in getattr(own, key))
    yield from ((("probes", name, "object"), probe.object) for name, probe in own.probes.items() if probe.object)
