"""The game's tables and scripts hold values for all levels, in the game's own axes and units.

Planning uses this module, so it imports no numpy.
"""

from collections.abc import Iterable, Iterator
from posixpath import splitext

from msgspec import Struct, field

from pipeline.engine.steps import Job
from pipeline.findings import BuildError
from pipeline.games.ballance.formats import container
from pipeline.games.ballance.formats.identifiers import Blocks, Entity, Light
from pipeline.games.ballance.formats.scripts import Scripts, Value
from pipeline.games.ballance.groups import FLOORS, RAILS, STOPPERS, SURFACES
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.phrases import phrase

LEVELS, BALLS, GAMEPLAY, SOUND = FILES = "Levelinit.nmo", "Balls.nmo", "Gameplay.nmo", "Sound.nmo"
_Vector = tuple[float, float, float]
_Row = dict[str, Value]
_RADIUS_INPUT = 12
_AXES_END = 44
"""A light shines along its Z axis, which ends at this offset in the TRANSFORM section."""


class Physical(Struct, kw_only=True):
    """These values describe a body, apart from its hulls. They come from a table's row or a script's block."""

    fixed: bool = False
    friction: float
    elasticity: float
    mass: float = 0
    group: str
    frozen: bool = False
    collides: bool = True
    linear_damping: float = 0
    angular_damping: float = 0
    mass_centre: _Vector | None = (0, 0, 0)
    """None means the middle of the shape."""
    radius: float | None = None


RETAIL_FLOORS = {
    name: Physical(friction=0.7, elasticity=0.3, group=group)
    for name, group in ((RAILS, "Floor"), (FLOORS, "Floor"), (STOPPERS, "Ball"))
}
"""These values stand in for a missing table, so that a level always has floors."""


class World(Struct):
    """The world's defaults are the retail game's values. They stand in for a missing Gameplay.nmo."""

    gravity: float = 20
    time_factor: float = 2
    """This many seconds of physics pass in each real second."""
    ball_radius: float = 2
    light: _Vector = (0.3022, -0.7331, 0.6092)
    player_group: str = "Ball"
    floor: Physical = field(default_factory=lambda: RETAIL_FLOORS[FLOORS])
    """The floor has the values of most of what the ball rolls on."""


class Ball(Struct):
    name: str
    physical: Physical
    push: float
    roll_sounds: dict[str, str]
    hit_sounds: dict[str, str]


class LevelRow(Struct):
    number: int
    stage: str
    sky: str
    start_ball: str | None
    bonus: int | None
    music: str | None
    light: _Vector
    sky_scroll: tuple[float, float]


class Tables(Struct):
    levels: list[LevelRow]
    world: World
    floors: dict[str, Physical]
    """Each key is the name of a group in a level."""
    loose: dict[str, Physical]
    """Each key is a model's name in lower case, here and in `balls`."""
    balls: dict[str, Ball]


def read_tables(job: Job, sources: dict[str, Source], encoding: str | None) -> Tables:
    """Reads the game's tables. `sources` has each file of `FILES` that exists."""
    files = {name: Scripts([], name) for name in FILES}
    for name, source in sources.items():
        files[name] = Scripts(container.read(job.read(source), source.label, encoding), source.label)
    if not files[LEVELS].named(container.ARRAY, "AllLevel"):
        raise BuildError(phrase('It has no table "AllLevel". Restore it from the game.'), sources[LEVELS].label)
    rows, world = files[LEVELS].rows, _world(files[GAMEPLAY])
    levels = [_level(number, row) for number, row in enumerate(rows("AllLevel"), 1) if row["Levelfile"].text]
    floors = {row["Group_Name"].text: _physical(row) for row in rows("Physicalize_Floors")}
    loose = {row["Group Name"].text.lower(): _physical(row) for row in rows("Physicalize_Convex", "Physicalize_Balls")}
    balls = {ball.name.lower(): ball for ball in _balls(files[BALLS], files[SOUND], world)}
    world.player_group = next((ball.physical.group for ball in balls.values()), world.player_group)
    world.floor = floors.get(FLOORS, world.floor)
    return Tables(levels, world, floors or RETAIL_FLOORS, loose, balls)


def _level(number: int, row: _Row) -> LevelRow:
    across, down = row["Skytranslation"].numbers(2)
    return LevelRow(
        number,
        stage=splitext(base_name(row["Levelfile"].text))[0],
        sky=splitext(row["Sky"].text.replace("\\", "/").rpartition("/")[2])[0].removeprefix("Sky_"),
        start_ball=row["StartBall"].text or None,
        bonus=row["LevelBonus"].integer if row["LevelBonus"].data else None,
        music=str(row["Music"].integer) if row["Music"].integer else None,
        light=row["Light"].vector if row["Light"].data else (1, 1, 1),
        sky_scroll=(across, down),
    )


def _physical(row: _Row) -> Physical:
    return Physical(
        fixed=bool(row["Fixed?"].integer),
        friction=row["Friction"].number,
        elasticity=row["Elasticity"].number,
        mass=row["Mass"].number,
        group=row["Col Group"].text or row["CollGroup"].text,
        frozen=bool(row["Frozen?"].integer),
        collides=bool(row["Enable Col?"].integer) or not row["Enable Col?"].data,
        linear_damping=row["Linear Damp"].number,
        angular_damping=row["Rot Damp"].number,
        mass_centre=None if row["autm. Mass Center?"].integer else (0, 0, 0),
        radius=row["Radius"].number or None,
    )


def _world(gameplay: Scripts) -> World:
    """Reads the world's values. It skips the blocks that stop time for a pause, or that only remove a body."""
    world = World()
    for gravity, factor in (gameplay.values(block, 2) for block in gameplay.started(Blocks.WORLD)):
        if factor.number > 0:
            world.gravity, world.time_factor = -gravity.numbers(2)[1], factor.number
    spheres = (block for block in gameplay.started(Blocks.BODY) if gameplay.values(block, 2, "settings")[1].integer)
    radii = (gameplay.values(block, _RADIUS_INPUT + 1)[_RADIUS_INPUT].number for block in spheres)
    world.ball_radius = next((radius for radius in radii if radius > 0), world.ball_radius)
    light = gameplay.named(container.LIGHT, Light.OF_THE_LEVEL)
    if light and (placing := light.sections().get(Entity.TRANSFORM)):
        world.light = Value(light.index, gameplay.file, bytes(placing.take(_AXES_END))[-12:]).vector
    return world


def _balls(balls: Scripts, sound: Scripts, world: World) -> Iterator[Ball]:
    files, sounds = sound.sound_files(), {row["Active Ball"].text: row for row in sound.rows("BallSound")}

    def by_surface(ball: str, prefix: str) -> dict[str, str]:
        names: Iterable[str] = SURFACES.values() if ball in sounds else ()
        named = {name: sounds[ball][prefix + name.title()].text for name in names}
        return {surface: files[name] for surface, name in named.items() if name in files}

    for row in balls.rows("Physicalize_GameBall"):
        name, physical = row["Ballname"].text, _physical(row)
        # The game's script chooses the shape by this name.
        physical.radius = None if name == "Ball_Paper" else world.ball_radius
        yield Ball(name, physical, row["Force"].number, by_surface(name, "on"), by_surface(name, "Hit"))
