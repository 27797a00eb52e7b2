"""This module finds a script and all the files that it includes, since they are inputs of the build."""

import posixpath
from collections.abc import Callable

from pipeline import limits
from pipeline.engine.steps import Job
from pipeline.findings import Finding
from pipeline.games.meteor.formats import pst
from pipeline.io import text
from pipeline.io.files import Files, key_of
from pipeline.io.sources import Source
from pipeline.names import base_name
from pipeline.phrases import phrase

Includes = list[tuple[str, int]]


def read_includes(job: Job, source: Source, encoding: str | None) -> Includes:
    return pst.includes(text.decode(job.read(source), source.label, encoding))


def included_path(including: str, typed: str) -> str:
    return posixpath.normpath(posixpath.join(including, "..", typed.replace("\\", "/").strip().lower()))


def script_files(
    files: Files, script: Source, includes_of: Callable[[Source], Includes]
) -> dict[str, Source] | Finding:
    """Returns a script and then its included files, by path. If a file is missing, returns a warning instead."""
    found, waiting = {key_of(script): script}, [(key_of(script), 0)]
    for path, depth in waiting:
        for typed, line in includes_of(found[path]):
            other, label = included_path(path, typed), found[path].label
            if other in found:
                continue
            limits.require(depth + 1, limits.INCLUDE_DEPTH, phrase("files that include each other"), label, line)
            limits.require(len(found), limits.INCLUDES, phrase("included files"), label, line)
            if (source := files.at(other)) is None:
                message = phrase('It includes "{typed}", which is not in the game\'s folder.', typed=typed)
                words = (
                    message,
                    phrase("The script is not used, so props may start wrongly."),
                    phrase("Copy that file from the game."),
                )
                return Finding("warning", "missing-include", label, line, *words, base_name(typed))
            found[other] = source
            waiting.append((other, depth + 1))
    return found
