"""A tree of GameObjects, and the .prefab file that holds it."""

from collections.abc import Iterator

from xxhash import xxh3_64_intdigest

from pipeline.export.unity import importers, space, text
from pipeline.export.unity.components import Component
from pipeline.export.unity.folders import Folder
from pipeline.findings import BuildError
from pipeline.names import UniqueNames
from pipeline.scene.nodes import Pose

_GAME_OBJECT, _TRANSFORM = 1, 4
_ORIGIN = Pose()


class GameObject:
    def __init__(self, name: str = "", pose: Pose = _ORIGIN, parent: "GameObject | None" = None) -> None:
        """The pose is in the scene's space. A prefab's root gets its name from the file."""
        self.name, self.pose, self.parent = name, pose, parent
        self.active = True
        self.components: list[Component] = []
        """At most one of each class."""
        self.children: list[GameObject] = []
        self._names = UniqueNames()
        # Scenes keep their overrides and references by fileID, so that comes from nothing but the path of names.
        self._seed: int = xxh3_64_intdigest(name.encode(errors="surrogatepass"), parent._seed if parent else 0)

    def add(self, name: str, pose: Pose = _ORIGIN, *components: Component) -> "GameObject":
        """Clips find an object by its path, so the name is made unique among its siblings, and holds no slash."""
        child = GameObject(self._names.claim(name.replace("/", "_")), pose, self)
        child.components += components
        self.children.append(child)
        return child

    def path_from(self, ancestor: "GameObject") -> str:
        names, link = [], self
        while link.parent and link is not ancestor:
            names.append(link.name)
            link = link.parent
        return "/".join(reversed(names))

    def file_id(self, class_id: int) -> int:
        """Positive, in 63 bits."""
        return xxh3_64_intdigest(b"%d" % class_id, self._seed) >> 1 or 1


def add_prefab(folder: Folder, name: str, root: GameObject) -> None:
    def write(stem: str) -> bytes:
        root.name = stem
        documents: list[tuple[int, str]] = []
        waiting = [(root, 0)]
        while waiting:
            game_object, order = waiting.pop()
            documents += _documents(game_object, order)
            waiting += reversed([(child, place) for place, child in enumerate(game_object.children)])
        if len({file_id for file_id, _ in documents}) < len(documents):
            raise BuildError(f"Two objects in the prefab {stem} would get the same fileID. Rename the newest object.")
        return "".join([text.HEADER, *(document for _, document in documents)]).encode()

    folder.add(name, importers.PREFAB, write)


def _documents(game_object: GameObject, order: int) -> Iterator[tuple[int, str]]:
    """Nothing is marked static, since batching would take away the pivots that billboards turn about."""
    own = game_object.file_id(_GAME_OBJECT)
    components = [
        (game_object.file_id(c.class_id), c) for c in (_transform(game_object, order), *game_object.components)
    ]
    document = f"""\
--- !u!{_GAME_OBJECT} &{own}
GameObject:
{text.OBJECT_FIELDS}
  serializedVersion: 6
  m_Component:{text.items(f"component: {{fileID: {file_id}}}" for file_id, _ in components)}
  m_Layer: 0
  m_Name: {text.string(game_object.name)}
  m_TagString: Untagged
  m_Icon: {{fileID: 0}}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: {game_object.active:d}
"""
    yield own, document
    for file_id, component in components:
        start = f"--- !u!{component.class_id} &{file_id}\n{component.class_name}:\n{text.OBJECT_FIELDS}\n"
        yield file_id, f"{start}  m_GameObject: {{fileID: {own}}}\n{component.fields}"


def _transform(game_object: GameObject, order: int) -> Component:
    pose, parent = game_object.pose, game_object.parent
    fields = f"""\
  m_LocalRotation: {text.QUATERNION % space.quaternion(pose.rotation)}
  m_LocalPosition: {text.vector(space.vector(pose.position))}
  m_LocalScale: {text.vector(pose.scale)}
  m_Children:{text.items(f"{{fileID: {child.file_id(_TRANSFORM)}}}" for child in game_object.children)}
  m_Father: {{fileID: {parent.file_id(_TRANSFORM) if parent else 0}}}
  m_RootOrder: {order}
  m_LocalEulerAnglesHint: {{x: 0, y: 0, z: 0}}
"""
    return Component(_TRANSFORM, "Transform", fields)
