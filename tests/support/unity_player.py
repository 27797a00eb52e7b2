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
from types import SimpleNamespace

import numpy as np
import trimesh
from PIL import Image

from support.project import need
from support.unity import TO_GLTF
from support.unity_checks import shader_defaults

_INCLUDES = Path(__file__).with_name("in_unity")
_GL_FACTORS = [0, 1, 0x306, 0x300, 0x307, 0x302, 0x301, 0x304, 0x305, 0x308, 0x303]
"""OpenGL's blend factors are listed in the order of Unity's BlendMode."""
_GL_SRGB8_ALPHA8, _GL_SEAMLESS_CUBES = 0x8C43, 0x884F
_LAST_OPAQUE_QUEUE = 2500
_NEAR, _FAR = 0.05, 3000


@cache
def compiled(source, stage, entry, *defines):
    """Compiles HLSL to SPIR-V, validates the SPIR-V, and returns it as GLSL."""
    need(all(map(shutil.which, ("glslangValidator", "spirv-val", "spirv-cross"))), "run .ci/packages")
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        Path(folder, "s.hlsl").write_text(re.search(r"CGINCLUDE(.*?)ENDCG", source, re.DOTALL)[1])
        flags = ["-S", stage, "-e", entry, f"-I{_INCLUDES}", "--amb", "--aml", *(f"-D{name}" for name in defines)]
        run("glslangValidator", "-D", "-V", *flags, "-o", "s.spv", "s.hlsl")
        run("spirv-val", "s.spv")
        glsl = run("spirv-cross", "s.spv", "--version", "430", "--glsl-emit-ubo-as-plain-uniforms")
    for kind, block in re.findall(r"uniform (_Global|UnityPerMaterial) (\w+);", glsl):
        glsl = re.sub(rf"\b{block}\b", f"{stage}{kind}", re.sub(rf"\b{kind}\b", f"Type{kind}{stage}", glsl))
    return glsl


@cache
def passes_of(source):
    """Returns the state, the functions and the pragmas of each pass, by its pipeline and its LightMode."""
    found = {}
    for subshader in source.split("SubShader")[1:]:
        for head, program in re.findall(r"Pass\s*\{(.*?)CGPROGRAM(.*?)ENDCG", subshader, re.DOTALL):
            lines = {line.split()[0]: line for line in head.strip().splitlines()}
            mode = re.search(r'"LightMode" = "(\w+)"|$', head)[1]
            found["URP" if "UniversalPipeline" in subshader else "Built-in", mode] = SimpleNamespace(
                state={command: re.findall(r"\[(\w+)\]", line) for command, line in lines.items()},
                pragmas=dict(re.findall(r"#pragma (\w+) ?(.*)", program)),
            )
    return found


class _Program:
    def __init__(self, gl, source, which, defines):
        self.described = passes_of(source)[which]
        entries = {"vert": self.described.pragmas["vertex"], "frag": self.described.pragmas["fragment"]}
        vertex, fragment = (compiled(source, stage, entry, *defines) for stage, entry in entries.items())
        self.program = gl.program(vertex_shader=vertex, fragment_shader=fragment)
        self.inputs = re.findall(r"layout\(location = \d\) in \w+(\d) (\w+_(\w+));", vertex)
        self.defaults, self._uniforms = shader_defaults(source) | {"_MainTex_ST": [1, 1, 0, 0]}, {}
        for name in self.program:
            if "." in name:
                self._uniforms.setdefault(name.partition(".")[2], []).append(self.program[name])
            elif "MainTex" in name or "Cubemap" in name:
                self.program[name].value = int("Cubemap" in name)

    def set(self, values):
        for name, value in values.items():
            for uniform in self._uniforms.get(name, ()):
                uniform.write(np.asarray(value, "f4").tobytes())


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
    def __init__(self, gl, package, linear=False, which=("Built-in", "ForwardBase"), keywords=(), **scene):
        """`scene` has the values that Unity's own scene would give to the shader, such as its fog."""
        self._gl, self._package, self._linear, self._which, self._scene = gl, package, linear, which, scene
        defines = (*keywords, *["UNITY_COLORSPACE_GAMMA"] * (not linear))
        self._program = cache(lambda guid: _Program(gl, package.by_guid[guid].data.decode(), which, defines))
        self._texture, self._arrays = cache(self._texture), cache(self._arrays)

    def picture(self, root, eye, forward, up=(0, 1, 0), size=256, seconds=0):
        """Returns (size, size, 3) sRGB pixels from a left-handed camera, 90° wide. The arguments have glTF's axes."""
        gl, (eye, forward, up) = self._gl, np.array([eye, forward, up], float) * TO_GLTF
        right = trimesh.unitize(np.cross(up, forward))
        view = np.eye(4)
        view[:3, :3] = trimesh.unitize([right, np.cross(forward, right), forward])
        view[:3, 3] = -view[:3, :3] @ eye
        lens = np.diag([1, 1, (_FAR + _NEAR) / (_FAR - _NEAR), 0])
        lens[2, 3], lens[3, 2] = -2 * _FAR * _NEAR / (_FAR - _NEAR), 1
        self._scene |= {"UNITY_MATRIX_V": np.diag([1, 1, -1, 1]) @ view, "UNITY_MATRIX_VP": lens @ view}
        self._scene |= {"_WorldSpaceCameraPos": eye, "_Time": np.array([0.05, 1, 2, 3]) * seconds}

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
        """Yields a draw for each material in view. Its key sorts blended meshes by centre, from far to near."""
        for one in root.having("MeshRenderer"):
            mesh, matrix = one.mesh(), one.matrix
            corners = trimesh.bounds.corners([mesh.centre - mesh.extent, mesh.centre + mesh.extent])
            x, y, z = (seen := trimesh.transform_points(corners, view @ matrix)).T
            if any((side > z).all() for side in (x, -x, y, -y)) or not np.linalg.det(matrix):
                continue
            for number, material in enumerate(one.materials):
                if str(self._which[1]).lower() not in map(str.lower, material.main["disabledShaderPasses"]):
                    queue, program = (
                        int(material.main["m_CustomRenderQueue"]),
                        self._program(material.main["m_Shader"]["guid"]),
                    )
                    order = queue, -np.linalg.norm(seen.mean(axis=0)) if queue > _LAST_OPAQUE_QUEUE else 0
                    array = self._arrays(one.components["MeshFilter"]["m_Mesh"]["guid"], program)[number]
                    yield order, program, matrix, self._values(one, program.defaults | material.properties), array

    def _values(self, game_object, values):
        for attribute, value in game_object.values.items():
            if attribute.startswith("material."):
                _, name, part = attribute.split(".")
                values[name] = np.where(np.array(list("xyzw")) == part, value, values[name])
        return values

    def _draw(self, frame, program, matrix, values, array):
        gl, main, cube = self._gl, values.pop("_MainTex"), values.pop("_Cubemap")
        program.set(
            self._scene | values | {"unity_ObjectToWorld": matrix, "unity_WorldToObject": np.linalg.inv(matrix)}
        )
        self._texture(main and main["guid"]).use(0)
        if cube:
            self._texture(cube["guid"]).use(1)
        state = {"Blend": [1, 0, 1, 0], "Offset": [0, 0], "ZWrite": [1]}
        state |= {command: [values[name][0] for name in names] for command, names in program.described.state.items()}
        gl.enable_only(gl.DEPTH_TEST | gl.BLEND | (gl.CULL_FACE if state["Cull"][0] else 0))
        gl.cull_face = "front" if state["Cull"][0] == 1 else "back"
        gl.front_face = "cw" if np.linalg.det(matrix) > 0 else "ccw"
        gl.blend_func = tuple(_GL_FACTORS[int(factor)] for factor in state["Blend"])
        gl.polygon_offset = tuple(map(float, state["Offset"]))
        frame.depth_mask = bool(state["ZWrite"][0])
        array.render()

    def _arrays(self, guid, program):
        gl, mesh = self._gl, self._package.by_guid[guid].mesh
        streams = {"vertex": np.c_[mesh.positions, np.ones(len(mesh.positions))], "normal": mesh.normals}
        streams |= {"colour": mesh.colours, "uv": mesh.uvs}
        content = [(gl.buffer(streams[key].astype("f4").tobytes()), f"{n}f", name) for n, name, key in program.inputs]
        indices = (gl.buffer(one.astype("u4").tobytes()) for one in mesh.submeshes)
        return [gl.vertex_array(program.program, content, one, skip_errors=True) for one in indices]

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
    """Returns the mean error out of 255, and the error of the worst 8×8 tile, which reveals a small wrong object."""
    errors = np.abs(one - other)
    return errors.mean(), errors.reshape(len(errors) // 8, 8, -1, 8, 3).mean(axis=(1, 3, 4)).max()
