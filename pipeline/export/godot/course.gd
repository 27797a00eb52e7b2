@tool
extends "level.gd"
## A level that a ball rolls through, sector by sector. The player is any body that is not a part of the level.

## [param sector] is the one that the checkpoint opens.
signal checkpoint_reached(sector: int, ball: Node3D)
## [param kind] is the kind of ball that the transformer makes.
signal transformer_reached(kind: String, ball: Node3D)
## Free [param extra] to take it.
signal extra_life_reached(extra: Node3D, ball: Node3D)
signal extra_point_reached(extra: Node3D, ball: Node3D)
signal fell(ball: Node3D)
signal finish_reached(ball: Node3D)

const Mechanism := preload("mechanism.gd")
const LONGEST_SILENCE := 50.0

## The scene of each sector's objects.
@export_storage var sectors: Array
## The scene of each ball, by its kind.
@export_storage var balls: Dictionary
## The kind of ball that the level starts with.
@export_storage var start_ball: String
## The sounds for each occasion, such as "checkpoint".
@export_storage var audio: Dictionary

## Only this sector's objects are there, and 0 means all. Setting it puts those objects back in their places.
@export var sector := 0:
	set(value):
		if value < 0 or value > sectors.size():
			push_error("This level has no sector %d. It has 1 to %d." % [value, sectors.size()])
			return
		sector = value
		_when_physics_allows(func() -> void: _replace(sectors, _sectors_on()))


## Returns the place where the ball starts a sector. The game's camera looks along its +Z.
func reset_point(of_sector: int) -> Marker3D:
	var is_it := func(spawn: Node) -> bool: return int(spawn.get_meta("extras").get("sector", 0)) == maxi(of_sector, 1)
	return find_children("*", "Marker3D", true, false).filter(
		func(node: Node) -> bool: return node.is_in_group("spawns") and is_it.call(node)
	).pop_front()


func _get_configuration_warnings() -> PackedStringArray:
	return [] if Mechanism.has_jolt() else [Mechanism.NEEDS_JOLT]


func _sectors_on() -> Array:
	return [sectors[sector - 1]] if sector else sectors


func _scenes_on() -> Array:
	return super() + _sectors_on()


func _all_scenes() -> Array:
	return super() + sectors


func _listen(group: Node) -> void:
	super(group)
	for model: Node in group.find_children("Model", "", true, false):
		if model is Mechanism:
			model.triggered.connect(_on_triggered.bind(model.get_parent()))


func _on_triggered(trigger: Dictionary, ball: Node3D, placed: Node3D) -> void:
	match trigger.kind:
		"checkpoint":
			checkpoint_reached.emit(mini(int(placed.get_meta("extras").get("sector", 0)), sectors.size()), ball)
		"transformer" when ball.get("kind") != trigger.changes_to:
			transformer_reached.emit(trigger.changes_to, ball)
		"extra_life":
			extra_life_reached.emit(placed, ball)
		"extra_point":
			extra_point_reached.emit(placed, ball)
		"finish":
			finish_reached.emit(ball)


func _on_body_entered(body: Node3D, area: Area3D) -> void:
	super(body, area)
	if area.get_meta("extras").has("volume") and not (body is StaticBody3D or body.is_in_group("mechanism_parts")):
		fell.emit(body)


## The game plays its themes in any order, with silences between them.
func _on_music_finished() -> void:
	$Music.stream = audio.get("theme", [$Music.stream]).pick_random()
	create_tween().tween_callback($Music.play).set_delay(randf() * LONGEST_SILENCE)
