"""This module writes a new stage's script.

The script makes the game start the stage in the way that the pipeline starts a stage without a script.
"""

from xxhash import xxh32_hexdigest

from pipeline.engine.steps import Job
from pipeline.games.meteor.formats import syntax
from pipeline.games.meteor.start import retail
from pipeline.io.sources import Source


def write(props: list[str], solid: list[str], encoding: str | None) -> bytes:
    """Returns a script. `props` names all the props. `solid` names the props that block and are not containers."""
    containers = {name[:-2].lower() for name in props if retail.container_called(name)}
    used = [series for start, series in retail.SERIES.items() if start.lower() in containers]
    files = dict.fromkeys(["Def.h", *(series.library for series in used)] if used else [])
    calls = list(dict.fromkeys(f"{series.set_up_by}({series.last_number});" for series in used))
    for name in solid:
        calls += [
            f'SetSceneItem("{name}", "name", "machine");',
            f'SetSceneItem("{name}", "attribute", "collision", 1);',
        ]
    includes = (f'#include "..\\PScriptLib\\{file}"' for file in files)
    body = syntax.encoded([*includes, "", "Scene_OnInit()", "{", *(f"\t{call}" for call in calls), "}"], encoding)
    return _first_line(body) + body


def is_as_written(job: Job, source: Source) -> bool:
    """Returns whether we wrote a script and nobody has changed it. Such a script adds nothing to its stage."""
    first, line_end, body = job.read(source).partition(b"\n")
    return (first + line_end).strip() == _first_line(body).strip()


def _first_line(body: bytes) -> bytes:
    digest = xxh32_hexdigest(b" ".join(body.split()))
    return f"// meteor-pipeline writes this script again, unless you change it. {digest}\r\n".encode()
