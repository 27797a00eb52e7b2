@tool
extends "timed.gd"
## A fighter built by meteor-pipeline. It faces +Z. Each clip of its AnimationPlayer has a plain name, such as "run".

## The data of each clip, by its name: its title, length, attack windows and so on.
@export_storage var clips: Dictionary
## The name of the socket in the right hand.
@export_storage var weapon_socket: String


## Changes to a clip within [param blend] seconds. A clip that is playing goes on.
func play(clip: StringName, blend := 0.1) -> void:
	$AnimationPlayer.play(clip, blend)


## Puts a weapon's scene in a socket of the skeleton, in place of what was there.
func hold(weapon: Node3D, socket := weapon_socket) -> void:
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
