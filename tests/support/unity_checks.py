"""Every package must pass these checks. The layouts are Unity's own type trees, which UnityPy carries."""

import posixpath
import re
from functools import cache

import numpy as np
import trimesh
from UnityPy.helpers.Tpk import get_typetree
from UnityPy.helpers.UnityVersion import UnityVersion

from support.gltf import matrix

_TREES = get_typetree()
_NODES, _STRINGS = _TREES.NodeBuffer, _TREES.StringBuffer
_VERSION = UnityVersion.from_str("2019.4.40f1")
_BUILT_IN = "0000000000000000f000000000000000"
_SCALARS = {
    "float": r"-?(Infinity|\d+(\.\d+)?([eE][-+]?\d+)?)",
    "bool": "[01]",
    "string": "(?s).*",
    "TypelessData": r"\d+",
    "Type*": r"\d+",
}
_COMPONENTS = {"Transform", "MeshFilter", "MeshRenderer", "MeshCollider", "BoxCollider", "Animation", "AudioSource"}
_COMPONENTS |= {"SkinnedMeshRenderer", "Animator", "ParticleSystem", "ParticleSystemRenderer", "Rigidbody"}
_COMPONENTS |= {"SphereCollider", "ConstantForce", "HingeJoint", "ConfigurableJoint", "SpringJoint", "FixedJoint"}
_SUBCLASSES = {"Component": _COMPONENTS, "Texture": {"Texture2D", "Cubemap"}}
_SUBCLASSES |= {"Motion": {"AnimationClip"}, "RuntimeAnimatorController": {"AnimatorController"}}
_IMPORTED = {"ShaderImporter": ("4800000", "Shader"), "AudioImporter": ("8300000", "AudioClip")}
_TEXTURE_SHAPES = {"1": ("2800000", "Texture2D"), "2": ("8900000", "Cubemap")}


@cache
def _node(index):
    """Returns a type tree node's type, version and fields by name. For an array, the last value is the items' node."""
    node = _NODES[index]
    fields = {_STRINGS[_NODES[child].Name]: child for child in node.SubNodes}
    item = _NODES[fields["Array"]].SubNodes[1] if list(fields) == ["Array"] else None
    return _STRINGS[node.TypeName], node.Version, fields, item


class Layout:
    """A Layout lists how one object differs from its class's type tree, and lists the object's references."""

    def __init__(self, document):
        self.faults, self.references = [], []
        root = _TREES.ClassInformation[document.class_id].getVersionedClass(_VERSION).EditorRootNode
        if _node(root)[0] != document.class_name:
            self.faults.append(f"class {document.class_id} is not {document.class_name}")
        self._check(document.fields, root, document.class_name)

    def _check(self, value, index, place):
        kind, version, fields, item = _node(index)
        if kind.startswith("PPtr<"):
            self.references.append((kind[len("PPtr<") : -1], value))
            is_right = isinstance(value, dict) and list(value) in (["fileID"], ["fileID", "guid", "type"])
        elif kind in _SCALARS or not fields:
            is_right = isinstance(value, str) and re.fullmatch(_SCALARS.get(kind, r"-?\d+"), value)
        elif item is not None and isinstance(value, str):
            is_right = not _node(item)[2] and len(value) % 2 == 0 and re.fullmatch("[0-9a-f]*", value)
        elif item is not None:
            is_right = isinstance(value, list) or (isinstance(value, dict) and _node(item)[0] == "pair")
            for one in [{key: own} for key, own in value.items()] if isinstance(value, dict) else value:
                is_pair = _node(item)[0] == "pair"
                self._check(dict(zip(("first", "second"), *one.items(), strict=True)) if is_pair else one, item, place)
        elif is_right := isinstance(value, dict):
            if int(value.get("serializedVersion", 1)) != version:
                self.faults.append(f"{place} is not of version {version}")
            names = [name for name in value if name not in ("serializedVersion", "_typelessdata")]
            if names != list(fields):
                self.faults.append(f"{place} has other fields, or another order: {sorted(set(names) ^ set(fields))}")
            for name in value.keys() & fields:
                self._check(value[name], fields[name], f"{place}.{name}")
        if not is_right:
            self.faults.append(f"{place} is not a {kind}")


def _class_of(package, asset, reference):
    """Returns the class name of the object that a reference leads to."""
    if "guid" in reference:
        asset = package[reference]
        assert reference["type"] == ("2" if "NativeFormatImporter" in asset.meta else "3")
    if asset.documents:
        return asset.documents[reference["fileID"]].class_name
    if texture := asset.meta.get("TextureImporter"):
        file_id, name = _TEXTURE_SHAPES[texture["textureShape"]]
    else:
        ((file_id, name),) = (_IMPORTED[key] for key in asset.meta.keys() & _IMPORTED)
    assert reference["fileID"] == file_id
    return name


def assert_sound(package):
    _assert_paths(package)
    for asset in package.by_guid.values():
        assert asset.meta["guid"] == asset.guid
        for file_id, document in asset.documents.items():
            layout = Layout(document)
            assert layout.faults == [], asset.path
            assert 0 < int(file_id) < 2**63
            for wanted, reference in layout.references:
                if reference != {"fileID": "0"} and reference.get("guid") != _BUILT_IN:
                    assert _class_of(package, asset, reference) in _SUBCLASSES.get(wanted, {wanted}), asset.path
        stem = posixpath.splitext(posixpath.basename(asset.path))[0]
        if native := asset.meta.get("NativeFormatImporter"):
            assert asset.documents[native["mainObjectFileID"]].fields["m_Name"] == stem
        if "PrefabImporter" in asset.meta:
            _assert_tree(package.prefab(asset.path), asset.documents, stem)
        if asset.path.endswith(".mat") and asset.main["m_Shader"]["guid"] != _BUILT_IN:
            assert asset.properties.keys() <= shader_defaults(package[asset.main["m_Shader"]].data.decode()).keys()


def _assert_paths(package):
    paths = [asset.path for asset in package.by_guid.values()]
    assert len({path.upper() for path in paths}) == len(paths)
    for path in paths:
        folder, name = posixpath.split(path)
        assert folder == "Assets" or package.by_path[folder].meta["folderAsset"] == "yes"
        assert not re.search(r'[\x00-\x1f<>:"\\|?*]|^\.|[. ~]$|^(con|nul|aux|prn)(\.|$)', name, re.IGNORECASE), path
        assert name.lower() not in ("editor", "resources", "plugins")
        assert len(path) < 200


def _assert_tree(root, found, name):
    objects = list(root.walk(inactive=True))
    assert root.name == name
    assert sum(1 + len(one.components) for one in objects) == len(found)
    for one in objects:
        assert next(iter(one.components)) == "Transform"
        assert len({fields["m_GameObject"]["fileID"] for fields in one.components.values()}) == 1
        assert len(set(one.names)) == len(one.names)
        for order, child in enumerate(one.children):
            transform = child.components["Transform"]
            assert transform["m_RootOrder"] == str(order)
            assert found[transform["m_Father"]["fileID"]].fields is one.components["Transform"]
        if "MeshRenderer" in one.components:
            assert len(one.materials) == len(one.mesh().submeshes)
        for state in one.states.values() if "Animator" in one.components else ():
            assert state.main["m_Legacy"] == "0" and list(one.curves(state.main))
        if animation := one.components.get("Animation"):
            assert animation["m_Animation"] in animation["m_Animations"]
            for reference in animation["m_Animations"]:
                for _, _, keys in one.curves(one.package[reference].main):
                    times = [float(key["time"]) for key in keys]
                    assert times == sorted(set(times))


@cache
def shader_defaults(source):
    """Returns each of a shader's properties, with its numbers, or None for a texture."""
    block = re.search(r"Properties\s*\{(.*?)\n    \}", source, re.DOTALL)[1]
    kinds = r"2D|Cube|Float|Vector|Range\(0, 1\)"
    line = re.compile(rf'(?:\[[\w(), .]+\] )?(\w+) \("[^"]+", (?:{kinds})\) = (?:"\w*" \{{\}}|\(?([\d., ]+)\)?)')
    found = (line.fullmatch(text.strip()) for text in block.splitlines() if text.strip())
    return {match[1]: match[2] and [float(number) for number in match[2].split(",")] for match in found}


def assert_same_triangles(package, gltf, mode):
    """Asserts that the package has each object's triangles as in a level.gltf, within 1 mm. Returns their number."""

    def triangles(node, above):
        own = above @ matrix(node)
        if "mesh" in node:
            yield trimesh.transform_points(gltf.triangles(node).reshape(-1, 3), above)
        for child in node.get("children", ()):
            yield from triangles(gltf.nodes[child], own)

    root, count = package.prefab(), 0
    groups = [root["Stage"], root["Common"], *([root[f"Modes/{mode}"]] if mode else [])]
    groups += root["Sectors"].children if "Sectors" in root.names else []
    drawn = {}
    for one in (one for group in groups for one in group.children):
        for part in one.having("MeshRenderer"):
            drawn.setdefault(one.name.removesuffix(" (effect)"), []).append(part)
    for node in (gltf.nodes[index] for index in gltf.json["scenes"][0]["nodes"]):
        if expected := list(triangles(node, np.eye(4))):
            corners = np.vstack([part.triangles().reshape(-1, 3) for part in drawn.pop(node["name"])])
            corners[:, 1] -= node["extras"].get("pickup", {}).get("lift", 0)
            assert np.abs(corners - np.vstack(expected)).max() < 0.001, node["name"]
            count += len(corners) // 3
    assert drawn == {}
    return count
