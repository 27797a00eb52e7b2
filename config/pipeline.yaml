# Settings for meteor-pipeline. The manual's page on settings has them all.
# Those outside `levels` also work on the command line, which wins: raw=D:/Meteor mode=siege

raw: raw            # The game's folder. Nothing is ever written there.
build: build
# mode: story       # Unset, each level takes its own default.
# scale: 0.05       # Metres per game unit.
# strict: true      # Warnings fail the build.
# accept: [missing-mask]  # Warnings that you know of.
# mod: [D:/Mods/HD]       # Folders that are laid over the game.
# cache: //server/share/meteor-cache

levels:
  # A level goes by its id, its stage or its name. This one is the sample's level 15.
  Lantern Lake:
    optional: true  # No error for a game that has no such level.
    shadow_strength: 0.9
    clips:
      D_Trap01: 1
    probes:
      ball: {object: MirrorBall, size: 128}
    reflect:
      MirrorBall: {probe: ball, tint: [1, 0.96, 0.9], amount: 0.92}
