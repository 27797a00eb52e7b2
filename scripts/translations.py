"""Brings the gettext catalogue up to date with the source, and compiles it.

Run this after you change a message. Then fill in the empty entries of messages.po, and run it again.
"""

import ast
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).resolve().parents[1] / "pipeline"
SOURCE = PACKAGE / "locale/zh/LC_MESSAGES/messages.po"
COMPILED = SOURCE.with_suffix(".mo")
_EXTENSION = PACKAGE / "export/blender/extension"
_METHODS = {".js": "javascript", ".html": "jinja2.ext:babel_extract"}
_MARKED_ELEMENT = re.compile(r"data-t\b[^>]*>(.*?)<")
_LABEL = re.compile(r"([A-Z][a-z']*|\{\w+\})( |-|$)")
_NAMES_IN_BLENDER = {"Meteor", "Waypoint", "Copy", "Alpha"}
"""These look like labels, but are names in Blender's data."""
_WITH_LABELS = ("__init__.py", "source.py", "images.py", "editor/*.py")

Text = str | tuple[str, ...]


def _phrases_in(path: Path) -> Iterator[Text]:
    """Babel's own reader of Python loses a call that has another among its arguments."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Call(ast.Name("phrase"), [ast.Constant(str(template))]):
                yield template
            case ast.Call(ast.Name("counted"), [_, ast.Constant(str(one)), ast.Constant(str(many))]):
                yield one, many


def _texts_in_page(path: Path) -> Iterator[Text]:
    yield from (
        it[1] for it in extract_from_file(_METHODS[path.suffix], path, {"t": None}, (), {"template_string": True})
    )
    yield from _MARKED_ELEMENT.findall(path.read_text("utf-8")) if path.suffix == ".html" else ()


def _labels_in(path: Path) -> Iterator[str]:
    """Blender looks up labels and operators' docstrings by itself, so no call marks them. Each has a capital."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.ClassDef) and "bl_idname" in ast.unparse(node):
            yield from filter(None, [ast.get_docstring(node)])
        elif isinstance(node, ast.Constant) and node not in docstrings and isinstance(node.value, str):
            yield from [node.value] if _LABEL.match(node.value) and node.value not in _NAMES_IN_BLENDER else ()


def extracted() -> Catalog:
    """Returns every text that the source has, without translations."""
    found = Catalog()
    for path in sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", *_METHODS)):
        for text in _phrases_in(path) if path.suffix == ".py" else _texts_in_page(path):
            found.add(text, locations=[(path.relative_to(PACKAGE).as_posix(), 0)])
    for line in (PACKAGE / "locale/terms.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            found.add(line, locations=[("locale/terms.txt", 0)])
    for path in sorted(path for pattern in _WITH_LABELS for path in _EXTENSION.glob(pattern)):
        for label in _labels_in(path):
            found.add(label, locations=[(path.relative_to(PACKAGE).as_posix(), 0)], context="Blender")
    return found


def translated() -> Catalog:
    with SOURCE.open("rb") as file:
        return read_po(file)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(buffer := io.BytesIO(), catalogue)
    return buffer.getvalue()


def main() -> None:
    (catalogue := translated()).update(extracted(), no_fuzzy_matching=True, update_creation_date=False)
    with SOURCE.open("wb") as file:
        write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False, sort_by_file=True)
    COMPILED.write_bytes(compiled(translated()))
    if missing := sum(not any(it.string or ()) for it in catalogue if it.id):
        sys.exit(f"{SOURCE} has {missing} entries without their Chinese.")


if __name__ == "__main__":
    main()
