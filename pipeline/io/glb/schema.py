"""These types describe the parts of glTF's JSON that a stage needs. msgspec checks a file against them as it reads."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from pipeline import limits

Index = Annotated[int, Meta(ge=0, le=limits.FILE_BYTES)]
Number = Annotated[float, Meta(ge=-limits.COORDINATE, le=limits.COORDINATE)]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Quadruple = tuple[Number, Number, Number, Number]
ComponentType = Literal[5120, 5121, 5122, 5123, 5125, 5126]
TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6


class _Part(Struct, rename="camel", gc=False):
    pass


class Buffer(_Part):
    uri: str | None = None


class BufferView(_Part):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Annotated[int, Meta(ge=4, le=252)] | None = None


class SparseArray(_Part):
    buffer_view: Index
    byte_offset: Index = 0
    component_type: Literal[5121, 5123, 5125] = 5125


class Sparse(_Part):
    count: Index
    indices: SparseArray
    values: SparseArray


class Accessor(_Part):
    component_type: ComponentType
    count: Index
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(_Part):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Index = TRIANGLES
    targets: list[Any] = []


class Mesh(_Part):
    primitives: list[Primitive]
    name: str = ""


class Node(_Part):
    name: str = ""
    children: list[Index] = []
    mesh: Index | None = None
    skin: Index | None = None
    camera: Index | None = None
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0, 0, 0)
    rotation: Quadruple = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    extensions: dict[str, Any] = {}
    extras: Any = None


class Scene(_Part):
    nodes: list[Index] = []
    extras: Any = None


class Image(_Part):
    name: str = ""
    uri: str | None = None
    buffer_view: Index | None = None


class Texture(_Part):
    source: Index | None = None


class TextureTransform(_Part):
    offset: Pair = (0, 0)
    rotation: Number = 0
    scale: Pair = (1, 1)
    tex_coord: Index | None = None


class TextureExtensions(Struct, rename={"transform": "KHR_texture_transform"}, frozen=True):
    transform: TextureTransform | None = None


class TextureUse(_Part):
    index: Index
    tex_coord: Index = 0
    extensions: TextureExtensions = TextureExtensions()


class Surface(_Part):
    base_color_factor: Quadruple = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None


class Material(_Part):
    name: str = ""
    pbr_metallic_roughness: Surface = field(default_factory=Surface)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    double_sided: bool = False
    extensions: dict[str, Any] = {}
    extras: Any = None


class Target(_Part):
    node: Index | None = None


class Channel(_Part):
    target: Target


class Animation(_Part):
    channels: list[Channel] = []


class Document(_Part):
    scene: Index = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    images: list[Image] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    animations: list[Animation] = []
    extensions_required: list[str] = []
