"""This module writes the components of a GameObject."""

from collections.abc import Sequence

from msgspec import Struct

from pipeline.export.unity import space, text
from pipeline.export.unity.text import Reference
from pipeline.scene.nodes import Box

GAME_OBJECT, MESH_RENDERER, PARTICLE_RENDERER, RIGIDBODY = 1, 23, 199, 54


class Component(Struct, frozen=True):
    class_id: int
    class_name: str
    fields: str
    """This is the text of the fields that follow m_GameObject."""
    first_version: int | None = None
    """A few classes have their version before every other field."""
    key: str = ""
    """The key tells a component apart from the object's other components of the same class."""


def mesh_filter(mesh: Reference) -> Component:
    return Component(33, "MeshFilter", f"  m_Mesh: {mesh}\n")


def mesh_renderer(materials: Sequence[Reference], enabled: bool = True) -> Component:
    return Component(MESH_RENDERER, "MeshRenderer", renderer_fields(materials, enabled))


def renderer_fields(materials: Sequence[Reference], enabled: bool = True, casts_shadows: bool = False) -> str:
    """Returns the fields that all renderers have. They use no probes, since the games' light is in the meshes."""
    return f"""\
  m_Enabled: {enabled:d}
  m_CastShadows: {casts_shadows:d}
  m_ReceiveShadows: 1
  m_DynamicOccludee: 1
  m_MotionVectors: 1
  m_LightProbeUsage: 0
  m_ReflectionProbeUsage: 0
  m_RayTracingMode: 2
  m_RenderingLayerMask: 1
  m_RendererPriority: 0
  m_Materials:{text.items(materials)}
  m_StaticBatchInfo:
    firstSubMesh: 0
    subMeshCount: 0
  m_StaticBatchRoot: {{fileID: 0}}
  m_ProbeAnchor: {{fileID: 0}}
  m_LightProbeVolumeOverride: {{fileID: 0}}
  m_ScaleInLightmap: 1
  m_ReceiveGI: 1
  m_PreserveUVs: 0
  m_IgnoreNormalsForChartDetection: 0
  m_ImportantGI: 0
  m_StitchLightmapSeams: 1
  m_SelectedEditorRenderState: 3
  m_MinimumChartSize: 4
  m_AutoUVMaxDistance: 0.5
  m_AutoUVMaxAngle: 89
  m_LightmapParameters: {{fileID: 0}}
  m_SortingLayerID: 0
  m_SortingLayer: 0
  m_SortingOrder: 0
"""


def mesh_collider(mesh: Reference, material: Reference | None = None, is_convex: bool = False) -> Component:
    """Returns a MeshCollider. Its options make Unity weld and clean the mesh while cooking it."""
    fields = f"""\
  m_Material: {material or text.NOTHING}
  m_IsTrigger: 0
  m_Enabled: 1
  serializedVersion: 4
  m_Convex: {is_convex:d}
  m_CookingOptions: 30
  m_Mesh: {mesh}
"""
    return Component(64, "MeshCollider", fields)


def trigger(box: Box) -> Component:
    centre, size = space.centre_and_size(box)
    fields = f"""\
  m_Material: {{fileID: 0}}
  m_IsTrigger: 1
  m_Enabled: 1
  serializedVersion: 2
  m_Size: {text.vector(size)}
  m_Center: {text.vector(centre)}
"""
    return Component(65, "BoxCollider", fields)


def sphere(radius: float, material: Reference | None = None, is_trigger: bool = False) -> Component:
    values = {"m_Material": material or text.NOTHING, "m_IsTrigger": is_trigger, "m_Enabled": 1, "serializedVersion": 2}
    return Component(135, "SphereCollider", text.fields(values | {"m_Radius": radius, "m_Center": (0, 0, 0)}))


def rigidbody(mass: float = 1, drag: tuple[float, float] = (0, 0), is_kinematic: bool = True) -> Component:
    values = {"serializedVersion": 2, "m_Mass": mass, "m_Drag": drag[0], "m_AngularDrag": drag[1], "m_UseGravity": 0}
    values |= {"m_IsKinematic": is_kinematic, "m_Interpolate": 0, "m_Constraints": 0, "m_CollisionDetection": 0}
    return Component(RIGIDBODY, "Rigidbody", text.fields(values))


def animation(first: Reference, others: Sequence[Reference] = (), plays: bool = True) -> Component:
    """Returns the legacy Animation component, which needs no controller."""
    fields = f"""\
  m_Enabled: 1
  serializedVersion: 3
  m_Animation: {first}
  m_Animations:{text.items(dict.fromkeys([*others, first]))}
  m_WrapMode: 0
  m_PlayAutomatically: {plays:d}
  m_AnimatePhysics: 0
  m_CullingType: 0
"""
    return Component(111, "Animation", fields)
