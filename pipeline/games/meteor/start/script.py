"""This module runs the start-up functions of a stage's own script."""

from pipeline.findings import Finding
from pipeline.games.meteor.entries import volume_named
from pipeline.games.meteor.start.includes import included_path
from pipeline.games.meteor.start.interpreter import Host, Ignored, Interpreter, Value, as_number
from pipeline.games.meteor.start.items import SCENERY_KEYS, Item, Scenery
from pipeline.phrases import phrase, verbatim

_SWITCHES = {
    "active": "active",
    "visible": "visible",
    "collision": "collision",
    "interactive": "interactive",
    "damage": "hurts",
}
_WITHOUT_EFFECT = ("netevent", "output", "misc", "getteam")
_ONLY_FOR_PLAY = ("reborn",)


class _Game:
    """This class has the host functions that a script can call. A call on a missing item does nothing."""

    def __init__(self, items: list[Item], mode: int) -> None:
        self._items, self._mode = items, mode
        self._indices = {item.node.name.lower(): index for index, item in reversed(list(enumerate(items)))}
        self.scenery: Scenery = {}

    @property
    def host(self) -> Host:
        return dict.fromkeys(_WITHOUT_EFFECT, lambda _: 0) | {
            "setsceneitem": self._set_item,
            "getsceneitem": self._get_item,
            "createeffect": self._create_effect,
            "setscene": self._set_scene,
            "gamecallback": lambda arguments: self._mode if _words(arguments)[0] == "mod" else 0,
            "rand": lambda arguments: _numbers(arguments)[0],  # A build must not depend on chance.
        }

    def _index(self, arguments: list[Value]) -> int:
        item = arguments[0] if arguments else -1
        index = self._indices.get(item.lower(), -1) if isinstance(item, str) else _numbers([item])[0]
        return index if 0 <= index < len(self._items) else -1

    def _set_item(self, arguments: list[Value]) -> None:
        if (index := self._index(arguments)) < 0:
            return
        item, (_, what, key, *_), (_, _, first, second, *_) = self._items[index], _words(arguments), _numbers(arguments)
        if what == "name":
            _set_class(item, key)
        elif what == "pose":
            item.play(first, bool(second))
        elif what == "frame":
            item.frame = max(first, 0)
        elif what == "attribute" and key == "damagevalue":
            item.damage = second
        elif what == "attribute" and key in _SWITCHES:
            setattr(item, _SWITCHES[key], bool(second))
        elif what != "attribute":
            raise Ignored(verbatim(f'SetSceneItem(…, "{what}", …)'))
        elif key not in _ONLY_FOR_PLAY:
            raise Ignored(verbatim(f'SetSceneItem(…, "attribute", "{key}", …)'))

    def _create_effect(self, arguments: list[Value]) -> None:
        if (index := self._index(arguments)) < 0 or len(arguments) < 2:
            return
        item, effect = self._items[index], str(arguments[1])
        if not _numbers(arguments)[2]:
            raise Ignored(
                phrase(
                    'CreateEffect(…, "{effect}") without a 1 at its end, which plays the effect only once',
                    effect=effect,
                )
            )
        if item.effect and item.effect.lower() != effect.lower():
            raise Ignored(
                phrase(
                    'CreateEffect(…, "{effect}", 1) on {name}, which already has an effect',
                    effect=effect,
                    name=item.node.name,
                )
            )
        item.effect = effect

    def _get_item(self, arguments: list[Value]) -> int:
        index, what = self._index(arguments), _words(arguments)[1]
        if index < 0 or what == "index":
            return index
        return self._items[index].clip if what == "pose" else 0

    def _set_scene(self, arguments: list[Value]) -> None:
        if (key := _words(arguments)[0]) not in SCENERY_KEYS:
            raise Ignored(verbatim(f'SetScene("{key}", …)'))
        self.scenery[key] = [_bounded(value) for value in arguments[1:4]]


def _set_class(item: Item, name: str) -> None:
    """A script gives an item its class with the same words as a DES does."""
    volume = volume_named(name)
    if not volume and name not in ("machine", "treasure"):
        raise Ignored(verbatim(f'SetSceneItem(…, "name", "{name}")'))
    item.machine, item.volume = name != "treasure", volume
    if volume and volume.damage is not None:
        item.damage = volume.damage


def _words(arguments: list[Value]) -> list[str]:
    return [str(value).lower() for value in (*arguments, "", "", "")[:3]]


def _numbers(arguments: list[Value]) -> list[int]:
    return [int(_bounded(value)) for value in (*arguments, 0, 0, 0, 0)[:4]]


def _bounded(value: Value) -> float:
    return as_number(value) if abs(as_number(value)) <= 2**31 else 0


def run(texts: dict[str, tuple[str, str]], items: list[Item], mode: int, findings: list[Finding]) -> Scenery:
    """Runs a stage's script. `texts` maps each file's path to its text and label, with the stage's script first."""
    game, loaded = _Game(items, mode), set()
    interpreter = Interpreter(game.host)

    def load(path: str) -> None:
        if path not in loaded:
            loaded.add(path)
            interpreter.load(*texts[path], include=lambda typed: load(included_path(path, typed)))

    load(next(iter(texts)))
    for moment in ("OnLoad", "OnInit"):
        interpreter.call_if_defined(f"Scene_{moment}")
        for index, item in enumerate(items):
            interpreter.call_if_defined(f"{item.node.name}_{moment}", index)
    for name, (file, line) in interpreter.undefined.items():
        words = (
            phrase("It calls {name}(), which is not defined.", name=name),
            phrase("The call does nothing."),
            phrase("Correct the name."),
        )
        findings.append(Finding("warning", "undefined-function", file, line, *words, name.lower()))
    for call, (file, line) in interpreter.ignored.items():
        message, consequence = (
            phrase("The pipeline does not follow {call}.", call=call),
            phrase("The level may start otherwise in the game."),
        )
        findings.append(Finding("warning", "ignored-call", file, line, message, consequence))
    for fault in (error.finding for error in interpreter.faults):
        consequence = phrase("The function does not run at the start, so the level is built without it.")
        findings.append(Finding("warning", "script-syntax", fault.file, fault.line, fault.message, consequence))
    return game.scenery
