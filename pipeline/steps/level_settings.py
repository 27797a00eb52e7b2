"""This module combines the command line, a level's settings and the general settings."""

import msgspec
from msgspec import Struct

from pipeline import layout, limits
from pipeline.findings import BuildError, unknown
from pipeline.phrases import listed, phrase
from pipeline.scene.catalogue import Level
from pipeline.scene.materials import Blend
from pipeline.scene.options import Mirror, SceneOptions
from pipeline.settings import loading
from pipeline.settings.choices import LEVEL_CHOICES, Choices
from pipeline.settings.schema import Probe, Reflection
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
    options.players, options.floats = level.players, bool(level.sky)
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
