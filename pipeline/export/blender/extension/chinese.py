"""The extension's texts in Simplified Chinese, by their English."""

CHINESE = {
    # Showing a level
    "Meteor level": "流星蝴蝶剑关卡",
    "Import a level, model, effect or fighter built by meteor-pipeline": (
        "导入 meteor-pipeline 构建的关卡、模型、特效或角色"
    ),
    "Exact colours": "精确颜色",
    "Work in gamma space, as the game does. This needs the Raw view transform, which darkens other objects": (
        "像游戏一样在伽马空间中计算。需要 Raw 视图变换，其他物体会因此变暗"
    ),
    "Cannot read {path}: {cause}. Keep the whole build directory together.": (
        "无法读取 {path}：{cause}。请保持整个构建目录完整。"
    ),
    "{path} is damaged, or was not built by meteor-pipeline.": "{path} 已损坏，或者不是 meteor-pipeline 构建的。",
    # Opening and saving a stage
    "Meteor stage to edit": "要编辑的流星蝴蝶剑场景",
    "Open the GLB that `meteor-pipeline edit` wrote, as a new scene": (
        "把 `meteor-pipeline edit` 写出的 GLB 打开为一个新场景"
    ),
    "Meteor stage": "流星蝴蝶剑场景",
    "Export as a stage": "导出为游戏场景",
    "Write this scene as a stage in a mod. Each later save of the .blend writes it again": (
        "把当前场景写入模组。此后每次保存 .blend 都会重新写出"
    ),
    "Write the GLB": "写出 GLB",
    "Write the stage's GLB now": "立即写出场景的 GLB",
    "Wrote {path}.": "已写出 {path}。",
    "Overwrite the GLB?": "覆盖 GLB 吗？",
    "Overwrite": "覆盖",
    "Write the stage's GLB, though that file has changed": "即使该文件已被改动，也写出场景的 GLB",
    "{path} has changed since it was opened here, so it was not written.": "{path} 在打开之后被改动过，因此没有写入。",
    "{path} has changed since it was opened here. Those changes will be lost.": (
        "{path} 在打开之后被改动过。那些改动将会丢失。"
    ),
    "{path} refers to another file. Export it as one GLB that holds its meshes and images.": (
        "{path} 引用了其他文件。请把它导出为包含全部网格和图像的单个 GLB。"
    ),
    "{path} is damaged. Run `meteor-pipeline check` to learn how.": (
        "{path} 已损坏。运行 `meteor-pipeline check` 可以查看原因。"
    ),
    "Cannot write {path}: {cause}. The old file is as it was.": "无法写入 {path}：{cause}。原文件没有改变。",
    "{name} is switched off in the view layer, so its shape is not known. Switch it on, and save again.": (
        "{name} 在视图层中被禁用，无法得到它的形状。请启用它，再保存一次。"
    ),
    "The file of the image {name} is missing. Choose it again, and save again.": (
        "找不到图像 {name} 的文件。请重新选择，再保存一次。"
    ),
    "The game cannot show the nodes of the material {name}. Bake it to one image with a UV map.": (
        "游戏无法显示材质 {name} 的节点。请把它烘焙成一张使用 UV 贴图的图像。"
    ),
    # Collections
    "Scenery": "景物",
    "Unseen": "不可见物体",
    "Props": "道具",
    "Placed effects": "特效",
    "Spawns and markers": "出生点和标记",
    "Waypoints": "路点",
    # The stage's panel
    "Title": "标题",
    "The name of a new stage in the game's menus": "新场景在游戏菜单中的名称",
    "Model palette": "素材库",
    "The file that `meteor-pipeline palette` writes. Without it, the mod's palette.zip is used": (
        "`meteor-pipeline palette` 写出的文件。留空则使用模组里的 palette.zip"
    ),
    "To see and choose models, run `meteor-pipeline palette`, and choose its file here.": (
        "要查看和选择模型，请运行 `meteor-pipeline palette`，并在这里选择它写出的文件。"
    ),
    "Add a prop": "添加道具",
    "Place one of the game's models": "放置游戏中的一个模型",
    "Add an effect": "添加特效",
    "Place one of the game's effects": "放置游戏中的一个特效",
    "Add a spawn": "添加出生点",
    "Add a place where a fighter enters. The fighter faces its -Y": "添加角色进入场景的位置。角色面向它的 -Y 方向",
    "Team": "队伍",
    "No team": "不分队伍",
    "Team A": "A 队",
    "Team B": "B 队",
    "Add a volume": "添加区域",
    "Add an unseen box": "添加一个不可见的盒子",
    "Kind": "类型",
    "Kills": "致死",
    "Hurts": "伤害",
    "Is safe": "安全",
    "Bounds the stage": "场景边界",
    "Damage": "伤害值",
    "Add a waypoint": "添加路点",
    "Add a waypoint, linked to each waypoint that is selected": "添加一个路点，并与每个选中的路点相连",
    # The object's panel
    "Object in the game": "游戏中的物体",
    "Model": "模型",
    "Effect": "特效",
    "Blocks": "阻挡",
    "In the game's own stages, the script decides this for props": "在游戏自带的场景中，道具是否阻挡由脚本决定",
    "Drawn": "可见",
    "An object that is not drawn can still block": "不可见的物体仍然可以阻挡",
    "Free for all": "盟主",
    "Escort": "劫镖",
    "Siege": "护城",
    "Assassination": "暗杀",
    "Team deathmatch": "死斗",
    "Story": "剧情",
    "Set a key": "设置属性",
    "Set any key of the selected objects. An empty value removes the key": "设置选中物体的任意属性。值为空则删除该属性",
    "Name of the key": "属性名",
    "Value": "值",
    "Size in game units": "大小（游戏单位）",
    "Link waypoints": "连接路点",
    "Set the links between the active waypoint and the other selected ones": "设置活动路点与其他选中路点之间的连接",
    "By running": "跑动",
    "By jumping": "跳跃",
    "No link": "不连接",
    # The material's panel
    "Material in the game": "游戏中的材质",
    "Blend": "混合",
    "As its nodes say": "由节点决定",
    "Opaque": "不透明",
    "Cut-out": "镂空",
    "Alpha blend": "半透明",
    "Glow": "辉光",
    "Shadow": "阴影",
    "Not drawn": "不绘制",
    "Game's texture": "游戏贴图",
    "An image or a flip-book of the game. If this is empty, the material's own image is used": (
        "游戏中的图像或序列帧。留空则使用材质自己的图像"
    ),
    "Two sides": "双面",
}
