"""Reading Godot's scenes back from memory, without Godot and with none of the code that wrote them."""

import io
import json
import posixpath
import re
import struct
from dataclasses import dataclass, field

import numpy as np
import trimesh

_DISABLED = 4
_CALL_OR_STRING = re.compile(r'"(?:[^"\\]|\\.)*"|(\w+)\(|(\))|\b(inf)\b')


@dataclass(eq=False)
class Node:
    name: str
    kind: str
    properties: dict
    """A vector is a list, and a resource is the dictionary of its own properties."""
    parent: "Node | None" = None
    children: list = field(default_factory=list)

    def __getitem__(self, path):
        name, _, rest = path.partition("/")
        return next(child for child in self.children if child.name == name)[rest] if path not in ("", ".") else self

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def lineage(self):
        return [self, *(self.parent.lineage if self.parent else ())]

    @property
    def extras(self):
        return self.properties.get("metadata/extras", {})

    def shown(self, kind):
        """Returns the visible nodes of a class, at or below this node."""
        found = (node for node in self.walk() if node.kind == kind)
        return [node for node in found if all(it.properties.get("visible", True) for it in node.lineage)]

    def working(self, kind):
        """Returns the nodes of a class that take part in the physics, at or below this node."""
        found = (node for node in self.walk() if node.kind == kind)
        return [node for node in found if all(it.properties.get("process_mode") != _DISABLED for it in node.lineage)]

    @property
    def matrix(self):
        x, y, z, w = self.properties.get("quaternion", (0, 0, 0, 1))
        own = trimesh.transformations.quaternion_matrix([w, x, y, z])
        own = own @ np.diag([*self.properties.get("scale", (1, 1, 1)), 1])
        own[:3, 3] = self.properties.get("position", (0, 0, 0))
        return self.parent.matrix @ own if self.parent else own

    def points(self):
        """Returns the vertices of the node's mesh or concave shape, in the level's space."""
        if "shape" in self.properties:
            return trimesh.transform_points(self.properties["shape"]["data"], self.matrix)
        surfaces = self.properties["mesh"]["_surfaces"]
        own = np.concatenate([np.frombuffer(it["vertex_data"], "<f4", 3 * it["vertex_count"]) for it in surfaces])
        return trimesh.transform_points(own.reshape(-1, 3), self.matrix)


def instantiate(files, path):
    """Returns the root of a scene. `files` has the bytes of each file, by its path."""
    known, root = {}, None
    for heading, body in re.findall(r"(?m)^\[(.*)\]\n((?:[^\[\n].*\n)*)", files[path].decode()):
        section, keys = heading.split()[0], dict(re.findall(r'(\w+)=(?:ExtResource\()?"([^"]*)"', heading))
        properties = {name: _value(text, known) for name, text in re.findall(r"(?m)^(\S+) = (.*)$", body)}
        if section == "ext_resource":
            file = posixpath.normpath(posixpath.join(posixpath.dirname(path), keys["path"]))
            known["ExtResource", keys["id"]] = _resource(files[file]) if file.endswith(".res") else file
        elif section == "sub_resource":
            known["SubResource", keys["id"]] = properties
        elif section == "node" and root is None:
            root = Node(keys["name"], keys["type"], properties)
        elif section == "node" and keys.keys() & {"type", "instance"}:
            node = Node("", keys["type"], {}) if "type" in keys else None
            node = node or instantiate(files, known["ExtResource", keys["instance"]])
            node.name, node.parent, node.properties = keys["name"], root[keys["parent"]], node.properties | properties
            node.parent.children.append(node)
        elif section == "node":
            root[keys["parent"]][keys["name"]].properties |= properties
    return root


def _value(text, known):
    """Godot's values are JSON, except for calls such as Vector2(0, inf)."""

    def as_json(match):
        return f'{{"()": "{match[1]}", "of": [' if match[1] else "]}" if match[2] else match[3] and "Infinity"

    def called(found):
        return known.get((found["()"], *found["of"][:1]), found["of"]) if "()" in found else found

    return json.loads(_CALL_OR_STRING.sub(lambda match: as_json(match) or match[0], text), object_hook=called)


def _resource(data):
    """Returns the properties of the one resource in a .res file."""
    stream = io.BytesIO(data)

    def take(layout):
        return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))

    def count():
        return take("I")[0] & 0x7FFFFFFF

    def string():
        return stream.read(count())[:-1].decode()

    def padded(length):
        return stream.read(length + -length % 4)[:length]

    def value():
        return {
            2: lambda: bool(count()),
            4: lambda: take("f")[0],
            5: string,
            15: lambda: take("6f"),
            22: lambda: [string() for _ in range(sum(take("2H")))],
            26: lambda: {value(): value() for _ in range(count())},
            30: lambda: [value() for _ in range(count())],
            31: lambda: padded(count()),
            33: lambda: take(f"{count()}f"),
            35: lambda: np.reshape(take(f"{3 * count()}f"), (-1, 3)),
            40: lambda: take("q")[0],
        }[count()]()

    stream.seek(data.index(b"local://0\0") + 10)
    stream.seek(take("Q")[0])
    string()
    return {string(): value() for _ in range(count())}
