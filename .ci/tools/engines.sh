#!/usr/bin/env bash
# Puts Godot 4 and a current Blender into $TOOLS/bin. Run .ci/packages first.
# Debian 12 has neither program, so they come from Debian sid, in a folder.
set -euo pipefail

root=$TOOLS/sid
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
# Mesa draws without a GPU. The mounts of mmdebstrap, and those below, end with their own namespaces.
unshare --mount mmdebstrap --quiet --variant=apt --aptopt='Acquire::Check-Valid-Until "false"' \
  --include=godot,blender,python3-numpy,python3-cattr,python3-requests \
  --include=libgl1,libegl1,libgl1-mesa-dri,libvulkan1,mesa-vulkan-drivers \
  --include=ca-certificates,libxcursor1,libxi6,libxinerama1,libxrandr2,libxkbcommon0 sid "$root" "$mirror"

for program in godot blender; do
  cat >"$TOOLS/bin/$program" <<END
#!/bin/sh
PATH=/usr/bin exec unshare --mount sh -c \\
  'mount --bind "\$0/etc" /etc && mount --bind "\$0/usr" /usr && exec $program "\$@"' '$root' "\$@"
END
  chmod +x "$TOOLS/bin/$program"
done
