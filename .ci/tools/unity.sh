#!/usr/bin/env bash
# What the tests of the Unity export need: a shader compiler, and OpenGL with no display.
set -euo pipefail

# UnityPy and moderngl have no wheels for ARM, so pip compiles them.
apt-get install -y -qq --no-install-recommends g++ python3-dev \
  glslang-tools spirv-tools spirv-cross libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri >/dev/null
