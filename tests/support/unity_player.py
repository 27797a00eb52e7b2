"""Draws a package as Unity would, with the package's own shader: HLSL to SPIR-V to GLSL, on Mesa's software OpenGL."""

import io
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

from support.project import need
from support.unity import TO_GLTF
from support.unity_checks import shader_defaults

# All that the shader may take from Unity. Without the structs, glslang succeeds and its output is invalid.
_UNITY_CG = """
float4x4 unity_ObjectToWorld, unity_WorldToObject, UNITY_MATRIX_VP, UNITY_MATRIX_V;
float4 _Time;
float3 _WorldSpaceCameraPos;
struct Flat { Texture2D image; SamplerState filtering; };
struct Cube { TextureCube image; SamplerState filtering; };
#define sampler2D Flat
#define samplerCUBE Cube
float4 tex2Dgrad(Flat t, float2 uv, float2 x, float2 y) { return t.image.SampleGrad(t.filtering, uv, x, y); }
float4 texCUBE(Cube t, float3 ray) { return t.image.Sample(t.filtering, ray); }
"""
_GL_FACTORS = [0, 1, 0x306, 0x300, 0x307, 0x302, 0x301, 0x304, 0x305, 0x308, 0x303]
"""In the order of Unity's BlendMode."""
_GL_SRGB8_ALPHA8, _GL_SEAMLESS_CUBES = 0x8C43, 0x884F
_LAST_OPAQUE_QUEUE = 2500
_NEAR, _FAR = 0.05, 3000


@cache
def compiled(source, stage, *defines):
    """GLSL, once the SPIR-V has been found valid."""
    need(all(map(shutil.which, ("glslangValidator", "spirv-val", "spirv-cross"))), "run .ci/tools/unity.sh")
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        Path(folder, "UnityCG.cginc").write_text(_UNITY_CG)
        Path(folder, "s.hlsl").write_text(re.search(r"CGINCLUDE(.*?)ENDCG", source, re.DOTALL)[1])
        flags = ["-S", stage, "-e", stage, "--amb", "--aml", *(f"-D{name}" for name in defines)]
        run("glslangValidator", "-D", "-V", *flags, "-o", "s.spv", "s.hlsl")
        run("spirv-val", "s.spv")
        glsl = run("spirv-cross", "s.spv", "--version", "430", "--glsl-emit-ubo-as-plain-uniforms")
    block = re.search(r"uniform _Global (\w+);", glsl)[1]
    return re.sub(rf"\b{block}\b", stage, glsl).replace("_Global", f"Global_{stage}")


@contextmanager
def opengl():
    need(find_spec("moderngl"), "moderngl is only installed on Linux")
    import moderngl

    context = moderngl.create_standalone_context(backend="egl", require=430, libgl="libGL.so.1", libegl="libEGL.so.1")
    context.enable_direct(_GL_SEAMLESS_CUBES)
    context.depth_func = "<="
    try:
        yield context
    finally:
        context.release()


class Player:
    def __init__(self, gl, package, linear=False):
        self._gl, self._package, self._linear = gl, package, linear
        source, defines = package.find(".shader").data.decode(), () if linear else ("UNITY_COLORSPACE_GAMMA",)
        vertex, fragment = (compiled(source, stage, *defines) for stage in ("vert", "frag"))
        self._program = gl.program(vertex_shader=vertex, fragment_shader=fragment)
        self._inputs = re.findall(r"layout\(location = \d\) in \w+(\d) (\w+);", vertex)
        self._defaults = shader_defaults(source) | {"_MainTex_ST": [1, 1, 0, 0]}
        first_pass = re.search(r"Pass\s*\{(.*?)CGPROGRAM", source, re.DOTALL)[1]
        self._state = {line.split()[0]: re.findall(r"\[(\w+)\]", line) for line in first_pass.strip().splitlines()}
        self._uniforms = {name: self._program[name] for name in self._program}
        for name, uniform in self._uniforms.items():
            if "." not in name and ("MainTex" in name or "Cubemap" in name):
                uniform.value = int("Cubemap" in name)
        self._texture, self._arrays = cache(self._texture), cache(self._arrays)

    def picture(self, root, eye, forward, up=(0, 1, 0), size=256, seconds=0):
        """(size, size, 3) sRGB, 90° wide, from a left-handed camera. The arguments have glTF's axes."""
        gl, (eye, forward, up) = self._gl, np.array([eye, forward, up], float) * TO_GLTF
        right = trimesh.unitize(np.cross(up, forward))
        view = np.eye(4)
        view[:3, :3] = trimesh.unitize([right, np.cross(forward, right), forward])
        view[:3, 3] = -view[:3, :3] @ eye
        lens = np.diag([1, 1, (_FAR + _NEAR) / (_FAR - _NEAR), 0])
        lens[2, 3], lens[3, 2] = -2 * _FAR * _NEAR / (_FAR - _NEAR), 1
        self._set({"UNITY_MATRIX_V": np.diag([1, 1, -1, 1]) @ view})
        self._set(
            {"UNITY_MATRIX_VP": lens @ view, "_WorldSpaceCameraPos": eye, "_Time": np.array([0.05, 1, 2, 3]) * seconds}
        )

        shape, kind = (size, size), "f2" if self._linear else "f1"
        frame = gl.framebuffer(gl.renderbuffer(shape, samples=4, dtype=kind), gl.depth_renderbuffer(shape, samples=4))
        frame.use()
        frame.clear(0, 0, 0, 1)
        for _, *draw in sorted(self._draws(root, view), key=lambda draw: draw[0]):
            self._draw(frame, *draw)
        resolved = gl.framebuffer(gl.renderbuffer(shape, dtype=kind))
        gl.copy_framebuffer(resolved, frame)
        colours = np.frombuffer(resolved.read(dtype="f4"), "f4").reshape(size, size, 3)[::-1].clip(0, 1)
        if self._linear:
            colours = np.where(colours <= 0.0031308, colours * 12.92, 1.055 * colours ** (1 / 2.4) - 0.055)
        return (colours * 255).round().astype(int)

    def _draws(self, root, view):
        """Culled by the meshes' bounds. What blends is sorted by their middles, from far to near."""
        for one in root.having("MeshRenderer"):
            mesh, matrix = one.mesh(), one.matrix
            corners = trimesh.bounds.corners([mesh.centre - mesh.extent, mesh.centre + mesh.extent])
            x, y, z = (seen := trimesh.transform_points(corners, view @ matrix)).T
            if any((side > z).all() for side in (x, -x, y, -y)) or not np.linalg.det(matrix):
                continue
            arrays = self._arrays(one.components["MeshFilter"]["m_Mesh"]["guid"])
            for material, array in zip(one.materials, arrays, strict=True):
                queue = int(material.main["m_CustomRenderQueue"])
                order = queue, -np.linalg.norm(seen.mean(axis=0)) if queue > _LAST_OPAQUE_QUEUE else 0
                yield order, matrix, self._values(one, material), array

    def _values(self, game_object, material):
        values = self._defaults | material.properties
        for attribute, value in game_object.values.items():
            if attribute.startswith("material."):
                _, name, part = attribute.split(".")
                values[name] = np.where(np.array(list("xyzw")) == part, value, values[name])
        return values

    def _draw(self, frame, matrix, values, array):
        gl, main, cube = self._gl, values.pop("_MainTex"), values.pop("_Cubemap")
        self._set(values | {"unity_ObjectToWorld": matrix, "unity_WorldToObject": np.linalg.inv(matrix)})
        self._texture(main and main["guid"]).use(0)
        if cube:
            self._texture(cube["guid"]).use(1)
        state = {command: [values[name][0] for name in names] for command, names in self._state.items()}
        gl.enable_only(gl.DEPTH_TEST | gl.BLEND | (gl.CULL_FACE if state["Cull"][0] else 0))
        gl.cull_face = "front" if state["Cull"][0] == 1 else "back"
        gl.front_face = "cw" if np.linalg.det(matrix) > 0 else "ccw"
        gl.blend_func = tuple(_GL_FACTORS[int(factor)] for factor in state["Blend"])
        gl.polygon_offset = tuple(map(float, state["Offset"]))
        frame.depth_mask = bool(state["ZWrite"][0])
        array.render()

    def _set(self, values):
        for name, value in values.items():
            for stage in ("vert", "frag"):
                if uniform := self._uniforms.get(f"{stage}.{name}"):
                    uniform.write(np.asarray(value, "f4").tobytes())

    def _arrays(self, guid):
        gl, mesh = self._gl, self._package.by_guid[guid].mesh
        streams = np.c_[mesh.positions, np.ones(len(mesh.positions))], mesh.normals, mesh.colours, mesh.uvs
        content = [
            (gl.buffer(stream.astype("f4").tobytes()), f"{width}f", name)
            for stream, (width, name) in zip(streams, self._inputs, strict=True)
        ]
        return [
            gl.vertex_array(self._program, content, gl.buffer(one.astype("u4").tobytes())) for one in mesh.submeshes
        ]

    def _texture(self, guid):
        if not guid:
            return self._gl.texture((1, 1), 4, b"\xff" * 4)
        asset = self._package.by_guid[guid]
        texels, importer = np.asarray(Image.open(io.BytesIO(asset.data)).convert("RGBA")), asset.meta["TextureImporter"]
        height, width, _ = texels.shape
        decodes = (
            {"internal_format": _GL_SRGB8_ALPHA8} if self._linear and importer["mipmaps"]["sRGBTexture"] == "1" else {}
        )
        if importer["textureShape"] == "2":
            texture = self._gl.texture_cube((height, height), 4, np.vstack(np.hsplit(texels, 6)).tobytes(), **decodes)
        else:
            wrap = importer["textureSettings"]["wrapU"]
            assert wrap in ("0", "1"), "moderngl cannot mirror"
            texture = self._gl.texture((width, height), 4, texels[::-1].tobytes(), **decodes)
            texture.repeat_x = texture.repeat_y = wrap == "0"
        texture.build_mipmaps()
        return texture


def difference(one, other):
    """The mean of 255, and that of the worst 8×8 tile. A small thing that is quite wrong hides in the first."""
    errors = np.abs(one - other)
    return errors.mean(), errors.reshape(len(errors) // 8, 8, -1, 8, 3).mean(axis=(1, 3, 4)).max()
