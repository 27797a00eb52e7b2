@tool
extends Node3D
## A scene of meteor-pipeline in which something changes with the time.
##
## Inside a level it follows the level's time. Anywhere else it keeps its own.

const Timed := preload("timed.gd")

@export_storage var timed_materials: Array

## The time since the start. All that moves follows it.
var seconds := 0.0

var _clock: Timed


func _enter_tree() -> void:
	var above := get_parent() if _follows() else null
	while above and not (above is Timed and not above._follows()):
		above = above.get_parent()
	_clock = above


func _ready() -> void:
	_process(0.0)


func _process(delta: float) -> void:
	seconds = _clock.seconds if _clock else seconds + delta
	for material: ShaderMaterial in timed_materials:
		material.set_shader_parameter("seconds", seconds)
	_move()


## Returns whether this node takes its time from a scene above it.
func _follows() -> bool:
	return true


## Puts everything where it is at [member seconds].
func _move() -> void:
	pass


## Poses the scene by one of its clips. It leaves a clip alone that a game has started.
func _show_clip(clip: StringName, time: float) -> void:
	var player: AnimationPlayer = get_node_or_null("AnimationPlayer")
	if player and not player.is_playing() and player.assigned_animation in [&"", clip]:
		var animation := player.get_animation(clip)
		player.assigned_animation = clip
		player.seek(fposmod(time, animation.length) if animation.loop_mode else minf(time, animation.length), true)
