"""This module holds the sample's scene script, and the library that the script includes."""

from pipeline.games.meteor.formats import syntax

_LIBRARY = """\
// Crates are solid, and what is in them stays hidden until they break.
int crate_count = 65;

Hide(string item)
{
    SetSceneItem(item, "attribute", "active", 0);
}

CloseCrates()
{
    string item;
    for (int number = 1; number <= crate_count; number++)
    {
        MakeString(item, "D_BBox", number);
        SetSceneItem(item, "name", "machine");
        SetSceneItem(item, "attribute", "collision", 1);
        SetSceneItem(item, "pose", 0, 0);
        MakeString(item, "D_wpBBox", number);
        Hide(item);
        MakeString(item, "D_itBBox", number);
        Hide(item + "01");
    }
}"""
_SCENE = """\
#include "..\\PScriptLib\\Crates.pst"

Scene_OnInit()
{
    CloseCrates();

    /* The training post spins, and hurts. */
    SetSceneItem("D_Trap01", "attribute", "collision", 1);
    SetSceneItem("D_Trap01", "attribute", "damage", 1);
    SetSceneItem("D_Trap01", "pose", 1, 1);
}"""
_SNOW = """
Scene_OnLoad()
{
    SetScene("snow", 1);
    SetScene("snowdensity", 600);
    SetScene("winddir", 12, 0, 0);
    SetScene("snowspeed", 20, 45);
    SetScene("snowsize", 1, 2);
}"""


def files(stage: str, snows: bool) -> dict[str, bytes]:
    texts = {"PScriptLib/Crates.pst": _LIBRARY, f"{stage}/{stage}.pst": _SCENE + "\n" * snows + _SNOW * snows}
    return {path: syntax.encoded(text.split("\n")) for path, text in texts.items()}
