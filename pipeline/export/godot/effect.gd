@tool
extends "timed.gd"
## An effect built by meteor-pipeline, with its shapes, sounds and particles.

## An effect that does not loop plays once, and then frees itself. Set this before the effect enters the tree.
@export var loops := true
## The length of one turn, in seconds.
@export_storage var period: float
## The start and end of each sound, and whether it loops, by its node's path.
@export_storage var speakers: Dictionary
## The seconds between which each particle system is on, by its node's path.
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
	var turn := floori(seconds / maxf(period, 0.001)) if loops else 0
	var time := seconds - turn * maxf(period, 0.001)
	_show_clip(&"turn", time)
	for number in coloured.size():
		coloured[number].set_shader_parameter("colour", _colour_at(colour_keys[number], time))
	for path: String in windows:
		var particles: CPUParticles3D = get_node(path)
		particles.visible = windows[path].x <= time and time < windows[path].y
		if particles.visible and _starts(path, turn):
			particles.restart()
	if not Engine.is_editor_hint():
		_sound(turn, time)
		if not loops and time > period:
			hide()
			if not speakers.keys().any(func(path: String) -> bool: return get_node(path).playing):
				queue_free()


## A sound starts in each turn. One that loops is stopped at its end.
func _sound(turn: int, time: float) -> void:
	for path: String in speakers:
		var speaker: AudioStreamPlayer3D = get_node(path)
		if speakers[path][2] and time > speakers[path][1]:
			speaker.stop()
		elif time >= speakers[path][0] and _starts(path, turn):
			speaker.play()


func _starts(path: String, turn: int) -> bool:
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
