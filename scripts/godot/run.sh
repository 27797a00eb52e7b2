#!/usr/bin/env bash
# Imports a build into a scratch Godot 4 project and runs check.gd on one level. It needs a display: use xvfb-run.
# usage: run.sh BUILD LEVEL_ID PICTURE_STEM X,Y,Z X,Y,Z
set -euo pipefail
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -r "$1" "$project/build"
cp "$(dirname "$0")/check.gd" "$project"
printf 'config_version=5\n[display]\nwindow/size/viewport_width=640\nwindow/size/viewport_height=360\n' >"$project/project.godot"
godot --headless --path "$project" --import
godot --path "$project" --audio-driver Dummy --fixed-fps 60 --script check.gd -- "$2" "$(realpath -m "$3")" "$4" "$5"
