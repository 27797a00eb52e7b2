@tool
extends "timed.gd"
## A model that a level places. It may be a pickup, or it may break.

## The prop has no health left. Its loot is active.
signal broken

const GROUPS := ["breakables", "pickups", "volumes"]

## An inactive prop is not drawn, does not block, cannot be touched, and is in no group.
@export var active := true:
	set(value):
		active = value
		if is_node_ready():
			visible = value
			set_deferred("process_mode", PROCESS_MODE_INHERIT if value else PROCESS_MODE_DISABLED)
			_join_groups()
## A prop that cannot break has 0.
@export var health := 0
@export var hit_effect: PackedScene
@export var break_effect: PackedScene
@export var break_clip: StringName
## The entries of the props that are in this one.
@export var loot: PackedInt32Array
## Only one piece of the loot becomes active.
@export var random_loot := false
## A pickup's spin, lift, bob and rate of bobbing.
@export_storage var motion: Vector4
## One metre upwards, in the pickup's own space.
@export_storage var up: Vector3

## The nodes that left a group when the prop became inactive, each with that group.
var _left := {}


func _ready() -> void:
	set_process(motion != Vector4.ZERO and has_node("Model"))
	if not active and not Engine.is_editor_hint():
		_join_groups()
	if is_processing():
		super()


## Lowers the health, and breaks the prop if none is left. Returns whether it broke.
func hit(damage: int) -> bool:
	if not active or health <= 0:
		return false
	if damage < health:
		health -= damage
		_play(hit_effect)
		return false
	smash()
	return true


## Breaks the prop at once.
func smash() -> void:
	if not active or health <= 0:
		return
	health = 0
	remove_from_group("breakables")
	for shape in find_children("*", "CollisionShape3D", true, false):
		shape.set_deferred("disabled", true)
	var inside: Array = _clock.props(loot) if _clock else []
	for prop: Node in [inside.pick_random()] if random_loot and inside else inside:
		prop.active = true
	_play(break_effect)
	broken.emit()
	if break_clip:
		$Model/AnimationPlayer.play(break_clip)
		await $Model/AnimationPlayer.animation_finished
	active = false


func _move() -> void:
	$Model.position = up * (motion.y + motion.z * sin(motion.w * seconds))
	$Model.rotation.y = motion.x * seconds


func _play(scene: PackedScene) -> void:
	if scene:
		var effect := scene.instantiate()
		effect.loops = false
		effect.transform = transform
		add_sibling(effect)


func _join_groups() -> void:
	for node: Node in [self] + find_children("*", "Area3D", true, false):
		for group: String in GROUPS:
			if active and _left.get(node) == group:
				node.add_to_group(group)
			elif not active and node.is_in_group(group):
				node.remove_from_group(group)
				_left[node] = group
