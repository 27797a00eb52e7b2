"""This module checks that outputs fit the files that they refer to, without the pipeline's own records."""

import posixpath
import re
from urllib.parse import unquote

_URI = re.compile(rb'"(?:uri|files)": ?("[^"]*"|\[[^]]*\])')


def products(files):
    """Returns the bytes of all the files of each level, stage, model and pack in a tree. A missing file is None."""
    roots = {}
    for path in files:
        if path.endswith((".gltf", ".glb", "level.json")):
            folder = path.rpartition("/")[0]
            own = [f"{folder}/{name}" for name in ("level.gltf", "collision.gltf", "level.json")]
            roots[folder if path in own else path] = own if path in own else [path]
    return {name: _closure(files, own) for name, own in roots.items()}


def _closure(files, paths):
    paths = list(paths)
    for path in paths:
        for listed in _URI.findall(files.get(path, b"")) if path.endswith((".gltf", ".json")) else ():
            for uri in re.findall(r'"([^"]*)"', listed.decode(errors="replace")):
                other = posixpath.normpath(posixpath.join(path, "..", unquote(uri)))
                paths += [other] * (other not in paths)
    return frozenset((path, files.get(path)) for path in paths)


def mixed(files, *clean_trees):
    """Returns the names of the products that do not wholly match any one of the clean builds."""
    whole = {product for clean in clean_trees for product in products(clean).values()}
    return sorted(name for name, product in products(files).items() if product not in whole)
