@tool
extends "timed.gd"
## A level built by meteor-pipeline. Each object has what the game says of it as its "extras" metadata.

## A body has entered a pickup. Free the pickup to take it.
signal pickup_touched(pickup: Node3D, body: Node3D)
## A body has entered a volume. [param volume] has its "kind", "damage" and "team".
signal volume_entered(volume: Dictionary, body: Node3D)

## The scenes of each mode's objects, by the mode's name.
@export_storage var modes: Dictionary
@export_storage var waypoint_positions: PackedVector3Array
## Each link is three numbers: where it starts, where it ends, and whether it is a jump.
@export_storage var waypoint_links: PackedInt32Array
## A copy of a level that has been played starts again.
@export_storage var has_run := false

## Setting it starts the level again, with that mode's props, collision, triggers and spawns.
@export var mode: String:
	set(value):
		if not modes.has(value):
			push_error('This level has no mode "%s". It has %s.' % [value, ", ".join(modes.keys())])
			return
		mode = value
		_when_physics_allows(_start_again)

## The game's waypoints, in the level's own space. A point's id is its number.
var waypoints := AStar3D.new()

var _jumps := {}


func _ready() -> void:
	if has_run or _groups().map(func(group: Node) -> String: return group.scene_file_path) != _paths(_scenes_on()):
		_start_again()
	else:
		for group: Node in _groups():
			_listen(group)
	has_run = not Engine.is_editor_hint()
	for number in waypoint_positions.size():
		waypoints.add_point(number, waypoint_positions[number])
	for at in range(0, waypoint_links.size(), 3):
		if waypoint_links[at] != waypoint_links[at + 1]:
			waypoints.connect_points(waypoint_links[at], waypoint_links[at + 1], false)
			_jumps[Vector2i(waypoint_links[at], waypoint_links[at + 1])] = waypoint_links[at + 2] == 1
	if has_node("Music"):
		$Music.finished.connect(_on_music_finished)
	super()


## Returns whether the game's fighters jump from one waypoint to the other.
func is_jump(from: int, to: int) -> bool:
	return _jumps.get(Vector2i(from, to), false)


## Returns the props of the mode that have those entries.
func props(entries: PackedInt32Array) -> Array:
	var is_wanted := func(node: Node) -> bool: return "active" in node and int(node.get_meta("extras").entry) in entries
	return _groups().reduce(func(found: Array, group: Node) -> Array: return found + group.get_children(), []).filter(is_wanted)


func _validate_property(property: Dictionary) -> void:
	if property.name == "mode":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(modes.keys())


func _follows() -> bool:
	return false


func _move() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera and has_node("Snow"):
		$Snow.global_position = camera.global_position


## Bodies cannot be removed while physics reports on them.
func _when_physics_allows(change: Callable) -> void:
	if is_node_ready() and Engine.is_in_physics_frame():
		change.call_deferred()
	elif is_node_ready():
		change.call()


func _start_again() -> void:
	seconds = 0.0
	_replace(_all_scenes(), _scenes_on())


## The new nodes have no owner, so the editor shows them but never saves them.
func _replace(old: Array, new: Array) -> void:
	for group: Node in _groups(old):
		remove_child(group)
		group.queue_free()
	for scene: PackedScene in new:
		var group := scene.instantiate()
		add_child(group)
		_listen(group)


func _scenes_on() -> Array:
	return modes[mode]


func _all_scenes() -> Array:
	return modes.values().reduce(func(all: Array, own: Array) -> Array: return all + own, [])


## Returns the children that hold the objects of those scenes.
func _groups(scenes := _all_scenes()) -> Array:
	var paths := _paths(scenes)
	return get_children().filter(func(child: Node) -> bool: return child.scene_file_path in paths)


func _paths(scenes: Array) -> Array:
	return scenes.map(func(scene: PackedScene) -> String: return scene.resource_path)


func _listen(group: Node) -> void:
	for area: Area3D in group.find_children("*", "Area3D", true, false):
		area.body_entered.connect(_on_body_entered.bind(area))


func _on_music_finished() -> void:
	$Music.play()


func _on_body_entered(body: Node3D, area: Area3D) -> void:
	if body is StaticBody3D:
		return
	if area.is_in_group("pickups"):
		pickup_touched.emit(area.get_parent(), body)
	elif area.is_in_group("volumes"):
		volume_entered.emit(area.get_meta("extras").volume, body)
