@tool
extends "timed.gd"
## An effect built by meteor-pipeline, with its shapes, sounds and particles.

## An effect that does not loop plays once, and then frees itself. Set this before the effect enters the tree.
@export var loops := true
## The length of one turn, in seconds.
@export_storage var period: float
## Each sound's window in an effect that loops, its window in one that does not, and whether the sound loops, by its node's path.
@export_storage var speakers: Dictionary
## Each particle system's window, by its node's path.
@export_storage var windows: Dictionary
## The materials whose colour changes, and the keys of each. A key is a time and the four parts of a colour.
@export_storage var coloured: Array
@export_storage var colour_keys: Array

## The turn in which each sound and particle system was last started.
var _started := {}


func _ready() -> void:
	for path: String in speakers:
		if speakers[path][2] and not Engine.is_editor_hint():
			get_node(path).stream = _looped(get_node(path).stream)
	super()


func _follows() -> bool:
	return loops


func _move() -> void:
	var time := seconds - _turn() * period
	_show_clip(&"turn", time)
	for number in coloured.size():
		coloured[number].set_shader_parameter("colour", _colour_at(colour_keys[number], time))
	for path: String in windows:
		var particles: CPUParticles3D = get_node(path)
		particles.visible = _is_open(windows[path])
		if particles.visible and _opens(path, windows[path]):
			particles.restart()
	if not Engine.is_editor_hint():
		_sound()
		if not loops and time > period:
			hide()
			if not speakers.keys().any(func(path: String) -> bool: return get_node(path).playing):
				queue_free()


func _sound() -> void:
	for path: String in speakers:
		var window: Vector2 = speakers[path][0 if loops else 1]
		if not _is_open(window):
			get_node(path).stop()
		elif _opens(path, window):
			get_node(path).play()


func _turn() -> int:
	return floori(seconds / period) if loops and period > 0 else 0


## A window is a start and an end, in the seconds of each turn. A window that has no end stays open in later turns.
func _is_open(window: Vector2) -> bool:
	var time := seconds if is_inf(window.y) else seconds - _turn() * period
	return window.x <= time and time < window.y


## Returns true only the first time that it is asked about each opening of a node's window.
func _opens(path: String, window: Vector2) -> bool:
	var turn := 0 if is_inf(window.y) else _turn()
	var is_new: bool = _started.get(path) != turn
	_started[path] = turn
	return is_new


func _looped(stream: AudioStream) -> AudioStream:
	var copy := stream.duplicate()
	if copy is AudioStreamWAV:
		copy.loop_mode = AudioStreamWAV.LOOP_FORWARD
		copy.loop_end = roundi(copy.get_length() * copy.mix_rate)
	else:
		copy.loop = true
	return copy


func _colour_at(keys: PackedFloat32Array, time: float) -> Vector4:
	var colour := func(at: int) -> Vector4: return Vector4(keys[at + 1], keys[at + 2], keys[at + 3], keys[at + 4])
	for next in range(5, keys.size(), 5):
		if time < keys[next]:
			return colour.call(next - 5).lerp(colour.call(next), maxf(inverse_lerp(keys[next - 5], keys[next], time), 0))
	return colour.call(keys.size() - 5)
