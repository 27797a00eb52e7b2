@tool
extends "timed.gd"
## A model built by meteor-pipeline. Its AnimationPlayer has all of its clips.

## The clip that plays by itself.
@export var start_clip: StringName


func _move() -> void:
	if start_clip:
		_show_clip(start_clip, seconds)
