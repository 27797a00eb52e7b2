"""A prefab is a tree of GameObjects in Unity's YAML."""

from functools import lru_cache

from xxhash import xxh3_64_intdigest

from pipeline.export.unity import importers, space, text
from pipeline.export.unity.components import GAME_OBJECT, Component
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.text import Reference
from pipeline.findings import BuildError
from pipeline.names import UniqueNames
from pipeline.phrases import phrase
from pipeline.scene.nodes import Pose

_TRANSFORM = 4
_BATCHING_STATIC = 4
_ORIGIN = Pose()
_POSE = f"  m_LocalRotation: {text.QUATERNION}\n  m_LocalPosition: {text.VECTOR}\n  m_LocalScale: {text.VECTOR}"


class GameObject:
    def __init__(self, name: str = "", pose: Pose = _ORIGIN, parent: "GameObject | None" = None) -> None:
        """The pose is in the scene's space. A prefab's root gets its name from the file."""
        self.name, self.pose, self.parent = name, pose, parent
        self.active, self.is_static, self.layer = True, False, 0
        self.components: list[Component] = []
        """Components of the same class must have different keys."""
        self.children: list[GameObject] = []
        self._names = UniqueNames()
        # Scenes keep their overrides and references by fileID, so a fileID depends only on the path of names.
        self._seed: int = xxh3_64_intdigest(
            name.encode(errors="surrogatepass"), parent._seed_of_children if parent else 0
        )
        self._seed_of_children: int = self._seed
        self.transform_id = self.file_id(_TRANSFORM)

    def add(self, name: str, pose: Pose = _ORIGIN, *components: Component) -> "GameObject":
        """Adds a child. Clips find objects by path, so the name is made unique among its siblings, with no slash."""
        child = GameObject(self._names.claim(name.replace("/", "_")), pose, self)
        child.components += components
        self.children.append(child)
        return child

    def group(self, name: str, parent: "GameObject") -> "GameObject":
        """Adds a group to `parent`. The group's children get the fileIDs that they would have under this object."""
        group = parent.add(name)
        group._seed_of_children = self._seed
        return group

    def path_from(self, ancestor: "GameObject") -> str:
        names, link = [], self
        while link.parent and link is not ancestor:
            names.append(link.name)
            link = link.parent
        return "/".join(reversed(names))

    def local(self, class_id: int) -> Reference:
        return Reference(f"{{fileID: {self.file_id(class_id)}}}")

    def file_id(self, class_id: int, key: str = "") -> str:
        """Returns the fileID of this object or one of its components, as a positive number of 63 bits."""
        return str(xxh3_64_intdigest(f"{class_id}{key}".encode(errors="surrogatepass"), self._seed) >> 1 or 1)


def add_prefab(folder: Folder, name: str, root: GameObject) -> None:
    folder.add(name, importers.PREFAB, lambda stem: _write(stem, root))


def _write(name: str, root: GameObject) -> bytes:
    root.name = name
    pieces, waiting = [text.HEADER], [(root, 0)]
    every_id: list[str] = []
    while waiting:
        game_object, order = waiting.pop()
        own, ids = (
            game_object.file_id(GAME_OBJECT),
            [game_object.file_id(c.class_id, c.key) for c in game_object.components],
        )
        pieces.append(_object_and_transform(game_object, own, ids, order))
        for file_id, component in zip(ids, game_object.components, strict=True):
            version = f"  serializedVersion: {component.first_version}\n" * bool(component.first_version)
            start = f"--- !u!{component.class_id} &{file_id}\n{component.class_name}:\n{version}{text.OBJECT_FIELDS}\n"
            pieces += (start, f"  m_GameObject: {{fileID: {own}}}\n", component.fields)
        every_id += (own, game_object.transform_id, *ids)
        waiting += reversed([(child, place) for place, child in enumerate(game_object.children)])
    if len(set(every_id)) < len(every_id):
        raise BuildError(
            phrase("Two objects in the prefab {name} would get the same fileID. Rename the newest object.", name=name)
        )
    return "".join(pieces).encode()


def _object_and_transform(game_object: GameObject, own: str, component_ids: list[str], order: int) -> str:
    parent, transform = game_object.parent, game_object.transform_id
    return f"""\
--- !u!{GAME_OBJECT} &{own}
GameObject:
{text.OBJECT_FIELDS}
  serializedVersion: 6
  m_Component:{text.items([f"component: {{fileID: {file_id}}}" for file_id in (transform, *component_ids)])}
  m_Layer: {game_object.layer}
  m_Name: {text.string(game_object.name)}
  m_TagString: Untagged
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: {_BATCHING_STATIC * game_object.is_static}
  m_IsActive: {game_object.active:d}
--- !u!{_TRANSFORM} &{transform}
Transform:
{text.OBJECT_FIELDS}
  m_GameObject: {{fileID: {own}}}
{_pose_fields(game_object.pose)}
  m_Children:{text.items([f"{{fileID: {child.transform_id}}}" for child in game_object.children])}
  m_Father: {{fileID: {parent.transform_id if parent else 0}}}
  m_RootOrder: {order}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: 0}}
"""


@lru_cache(maxsize=4096)
def _pose_fields(pose: Pose) -> str:
    """Returns a pose's fields. They are cached, since most poses repeat in the copies of a model.

    The cache takes -0 and 0 for the same key, so zero is added to give both the same text.
    """
    numbers = (*space.quaternion(pose.rotation), *space.vector(pose.position), *pose.scale)
    return _POSE % tuple(number + 0.0 for number in numbers)
