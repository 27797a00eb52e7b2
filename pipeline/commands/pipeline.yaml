# Settings for meteor-pipeline. The manual's page on settings has them all.
# Those outside `levels` also work on the command line, which wins: raw=D:/Meteor mode=siege
# meteor-pipeline 的配置。`levels` 以外的设置也可以写在命令行中，命令行优先。

raw: raw            # The game's folder. Nothing is ever written there. 游戏目录，不会被修改。
build: build        # The folder for the outputs. 输出目录。
# language: zh      # Unset, messages are in the system's language. 消息的语言，默认跟随系统。
# mode: story       # Unset, each level takes its own default. 模式，默认由各关卡决定。
# scale: 0.05       # Metres per game unit. 每个游戏单位是多少米。
# strict: true      # Warnings fail the build. 有警告时构建失败。
# accept: [missing-mask]  # Warnings that you know of. 不再显示这些警告。
# mod: [D:/Mods/HD]       # Folders that are laid over the game. 叠加在游戏上的模组目录。
# cache: //server/share/meteor-cache

levels:
  # A level goes by its id, its stage or its name. This one is the sample's level 15.
  # 关卡可以用编号、场景名或名称来指定。下面是示例游戏的第 15 关。
  Lantern Lake:
    optional: true  # No error for a game that has no such level. 游戏中没有这一关时不报错。
    shadow_strength: 0.9
    clips:
      D_Trap01: 1
    probes:
      ball: {object: MirrorBall, size: 128}
    reflect:
      MirrorBall: {probe: ball, tint: [1, 0.96, 0.9], amount: 0.92}
