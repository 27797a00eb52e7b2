"""This module has the types of asset, and the .meta files that tell Unity how to import them."""

from functools import cache
from typing import Literal

from msgspec import Struct

from pipeline.export.unity.text import HEADER, Reference, fields
from pipeline.limits import IMAGE_SIDE

Wrap = Literal["repeat", "clamp", "mirror"]
_WRAP_MODES: dict[Wrap, int] = {"repeat": 0, "clamp": 1, "mirror": 2}
_NATIVE, _IMPORTED = 2, 3
_ASTC_6X6 = 50


class AssetType(Struct, frozen=True):
    suffix: str
    importer: str
    file_id: int = 0
    """This is the fileID of the asset's main object."""
    origin: int = _IMPORTED

    def meta(self, guid: str) -> bytes:
        ending = "  userData: \n  assetBundleName: \n  assetBundleVariant: \n"
        return f"fileFormatVersion: 2\nguid: {guid}\n{self.importer}\n{ending}".encode()

    def reference(self, guid: str) -> Reference:
        return Reference(f"{{fileID: {self.file_id}, guid: {guid}, type: {self.origin}}}")

    def start(self, class_name: str) -> str:
        """Returns the first lines of a native asset, whose fileID is made from its class's number."""
        return f"{HEADER}--- !u!{self.file_id // 100_000} &{self.file_id}\n{class_name}:"


def _native(suffix: str, file_id: int) -> AssetType:
    importer = f"NativeFormatImporter:\n  externalObjects: {{}}\n  mainObjectFileID: {file_id}"
    return AssetType(suffix, importer, file_id, _NATIVE)


FOLDER = AssetType("", "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}")
MATERIAL = _native(".mat", 2100000)
MESH = _native(".asset", 4300000)
CLIP = _native(".anim", 7400000)
CONTROLLER = _native(".controller", 9100000)
PHYSICS_MATERIAL = _native(".physicMaterial", 13400000)
PREFAB = AssetType(".prefab", "PrefabImporter:\n  externalObjects: {}")
SHADER = AssetType(
    ".shader", "ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n  nonModifiableTextures: []", 4800000
)


def text(suffix: str) -> AssetType:
    return AssetType(suffix, "TextScriptImporter:\n  externalObjects: {}", 4900000)


def audio(suffix: str, streams: bool) -> AssetType:
    importer = f"""\
AudioImporter:
  externalObjects: {{}}
  serializedVersion: 6
  defaultSettings:
    loadType: {2 if streams else 0}
    sampleRateSetting: 0
    sampleRateOverride: 44100
    compressionFormat: 1
    quality: 1
    conversionMode: 0
  platformSettingOverrides: {{}}
  forceToMono: 0
  normalize: 1
  preloadAudioData: {not streams:d}
  loadInBackground: 0
  ambisonic: 0
  3D: 1"""
    return AssetType(suffix, importer, 8300000)


def image(suffix: str, wrap: Wrap) -> AssetType:
    return AssetType(suffix, _texture_importer(wrap, is_cube=False), 2800000)


def cube_strip() -> AssetType:
    return AssetType(".png", _texture_importer("clamp", is_cube=True), 8900000)


def _platform(target: str, is_phone: bool) -> dict[str, object]:
    return {
        "serializedVersion": 3,
        "buildTarget": target,
        "maxTextureSize": IMAGE_SIDE,
        "resizeAlgorithm": 0,
        "textureFormat": _ASTC_6X6 if is_phone else -1,
        "textureCompression": is_phone,
        "compressionQuality": 50,
        "crunchedCompression": 0,
        "allowsAlphaSplitting": 0,
        "overridden": is_phone,
        "androidETC2FallbackOverride": 0,
        "forceMaximumCompressionQuality_BC6H_BC7": 0,
    }


@cache
def _texture_importer(wrap: Wrap, is_cube: bool) -> str:
    """Returns the settings: trilinear, and compressed only for phones. Only a cube is resized, to a power of two."""
    platforms = [
        _platform("DefaultTexturePlatform", is_phone=False),
        *(_platform(it, True) for it in ("Android", "iPhone")),
    ]
    return f"""\
TextureImporter:
  internalIDToNameTable: []
  externalObjects: {{}}
  serializedVersion: 11
  mipmaps:
    mipMapMode: 0
    enableMipMap: 1
    sRGBTexture: 1
    linearTexture: 0
    fadeOut: 0
    borderMipMap: 0
    mipMapsPreserveCoverage: 0
    alphaTestReferenceValue: 0.5
    mipMapFadeDistanceStart: 1
    mipMapFadeDistanceEnd: 3
  bumpmap:
    convertToNormalMap: 0
    externalNormalMap: 0
    heightScale: 0.25
    normalMapFilter: 0
  isReadable: 0
  streamingMipmaps: 0
  streamingMipmapsPriority: 0
  grayScaleToAlpha: 0
  generateCubemap: 6
  cubemapConvolution: 0
  seamlessCubemap: 0
  textureFormat: 1
  maxTextureSize: {IMAGE_SIDE}
  textureSettings:
    serializedVersion: 2
    filterMode: 2
    aniso: 1
    mipBias: 0
    wrapU: {_WRAP_MODES[wrap]}
    wrapV: {_WRAP_MODES[wrap]}
    wrapW: {_WRAP_MODES[wrap]}
  nPOTScale: {is_cube:d}
  lightmap: 0
  compressionQuality: 50
  spriteMode: 0
  spriteExtrude: 1
  spriteMeshType: 1
  alignment: 0
  spritePivot: {{x: 0.5, y: 0.5}}
  spritePixelsToUnits: 100
  spriteBorder: {{x: 0, y: 0, z: 0, w: 0}}
  spriteGenerateFallbackPhysicsShape: 1
  alphaUsage: 1
  alphaIsTransparency: 0
  spriteTessellationDetail: -1
  textureType: 0
  textureShape: {2 if is_cube else 1}
  singleChannelComponent: 0
  maxTextureSizeSet: 0
  compressionQualitySet: 0
  textureFormatSet: 0
  applyGammaDecoding: 0
{fields({"platformSettings": platforms})}\
  spriteSheet:
    serializedVersion: 2
    sprites: []
    outline: []
    physicsShape: []
    bones: []
    spriteID:\x20
    internalID: 0
    vertices: []
    indices:\x20
    edges: []
    weights: []
    secondaryTextures: []
  spritePackingTag:\x20
  pSDRemoveMatte: 0
  pSDShowRemoveMatteOption: 0"""
