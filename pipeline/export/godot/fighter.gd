@tool
extends "timed.gd"
## A fighter built by meteor-pipeline. It faces +Z. Each clip of its AnimationPlayer has a plain name, such as "run".

## The data of each clip, by its name: its title, length, attack windows and so on.
@export_storage var clips: Dictionary


## Changes to a clip within [param blend] seconds. A clip that is playing goes on.
func play(clip: StringName, blend := 0.1) -> void:
	$AnimationPlayer.play(clip, blend)


## Puts a weapon's scene in a hand, in place of what was there. The left hand is "d_wpnL".
func hold(weapon: Node3D, socket := "d_wpnR") -> void:
	var hand := $Skeleton.get_node(socket)
	for held in hand.get_children():
		held.queue_free()
	hand.add_child(weapon)


## Returns the attack window that is open now, or an empty dictionary.
func attack_window() -> Dictionary:
	var player: AnimationPlayer = $AnimationPlayer
	for window: Dictionary in clips.get(player.current_animation, {}).get("attacks", []):
		if window.start <= player.current_animation_position and player.current_animation_position < window.end:
			return window
	return {}
