"""This package makes a small sample game of our own in Meteor's formats. Tests and benchmarks choose its size."""

from pipeline.games.meteor.formats import res, wp
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import art, effects, fighter, island, props, scripts, writers

# As in the remake's table, level 15 is the stage sn14.
_LEVELS = [(15, "Lantern Lake", "灯笼湖", "sn14"), (2, "Winter Terrace", "雪台", "sn01")]
_FREE_FOR_ALL, _TEAM_DEATHMATCH, _STORY = 1, 16, 32
_HEALTH, _ATTACK = 2, 3


def generate(levels: int = 2, groves: int = 1) -> dict[str, bytes]:
    """Returns the sample's files, by path. `groves` sets the size of each stage: each grove adds 300 objects."""
    rows = (_LEVELS + [(100 + n, f"Lake {n}", f"湖{n}", f"sn{100 + n}") for n in range(levels - 2)])[:levels]
    files = props.models() | {"ctexture.pak": write_pak("ctexture", art.model_textures())}
    files |= effects.files() | fighter.files()
    resources = [
        res.Resource(res.WEAPON, 1, "木劍", "W0_0", {}, [res.Effect(_ATTACK, 0, 0, 60)]),
        res.Resource(res.ITEM, 1, "馒头", "Item01", {}, [res.Effect(_HEALTH, 0, 0, 200)]),
        res.Resource(res.MOVE, 262, "橫掃", "NoneName", {}, [res.Effect(_ATTACK, 0, 1, 100)]),
    ]
    for number, (_, _, title, stage) in enumerate(rows):
        season, modes = (
            (art.WINTER, _FREE_FOR_ALL) if number % 2 else (art.DUSK, _FREE_FOR_ALL | _TEAM_DEATHMATCH | _STORY)
        )
        resources.append(
            res.Resource(res.STAGE, int(stage[2:]), title, stage.upper(), {res.MODES_KEY: modes, res.MUSIC_KEY: 1})
        )
        files |= island.build(season, groves).files(f"{stage}/{stage}")
        files |= scripts.files(stage, snows=season is art.WINTER)
        files[f"{stage}.pak"] = write_pak(stage, art.stage_textures(season, 100 * number))
        files[f"Level/{stage}.wp"] = wp.write(island.waypoints())
    table = sorted((level_id, name, stage) for level_id, name, _, stage in rows)
    return files | {"Meteor.res": res.write(resources), "FubenBase.txt": writers.write_table(table)}
