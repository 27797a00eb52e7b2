"""A level's settings name objects, clips, frames and materials. This module checks that the level has them."""

from collections.abc import Iterator
from functools import cache

from pipeline.findings import BuildError, unknown
from pipeline.phrases import phrase, term
from pipeline.scene.catalogue import Level
from pipeline.scene.options import ByObject, SceneOptions, names_of
from pipeline.scene.start import PropState, Starts, state_in
from pipeline.scene.summary import Summary
from pipeline.settings.schema import LevelSettings
from pipeline.steps.inputs import Inputs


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
