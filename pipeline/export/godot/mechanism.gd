@tool
extends "model.gd"
## A model with bodies or triggers. It applies the springs and forces that its nodes have in their "extras" metadata.

## The player has entered a trigger. [param trigger] has its "kind".
signal triggered(trigger: Dictionary, player: Node3D)

const NEEDS_JOLT := 'Mechanisms need Jolt. Set "Physics > 3D > Physics Engine" to "Jolt Physics" in the project settings.'
## A loose part is freed when it has fallen this many metres.
const LONGEST_FALL := 200.0

static var _has_warned := false

## Each node by its number in the model.
var _parts := {}
## The forces and effects that are switched off.
var _off := {}
## Each callable applies one spring, force or wind.
var _drivers: Array[Callable] = []
var _loose: Array[Node3D] = []
var _simulated_seconds := 0.0


static func has_jolt() -> bool:
	return ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"


## Gives a body its own gravity in any project, and lets it pass through the others of its collision group.
static func prepare(body: RigidBody3D) -> void:
	var facts: Dictionary = body.get_meta("extras").body
	var usual: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	body.gravity_scale = facts.gravity / usual if usual else 0.0
	for other: Node in body.get_tree().get_nodes_in_group("collision group " + facts.group):
		if other != body:
			body.add_collision_exception_with(other)


func _ready() -> void:
	super()
	set_physics_process(not Engine.is_editor_hint())
	if Engine.is_editor_hint():
		return
	for node: Node in find_children("*", "", true, false):
		if node.get_meta("extras", {}).has("part"):
			_parts.get_or_add(int(node.get_meta("extras").part), node)
	for node: Node3D in _parts.values():
		_set_up(node, node.get_meta("extras"))


func _physics_process(delta: float) -> void:
	_simulated_seconds += delta
	for driver in _drivers:
		driver.call()
	for body: Node3D in _loose.duplicate():
		if not is_instance_valid(body) or body.position.y < -LONGEST_FALL:
			_loose.erase(body)
			if is_instance_valid(body):
				body.queue_free()


func _set_up(node: Node3D, extras: Dictionary) -> void:
	if node is RigidBody3D:
		prepare(node)
		if _parts.values().all(func(part: Node) -> bool: return not part.get_meta("extras").has("joint")):
			_loose.append(node)
	elif node is Joint3D and not has_jolt() and not _has_warned:
		_has_warned = true
		push_warning(NEEDS_JOLT)
	elif extras.has("joint") and extras.joint.spring:
		var ends := [_held(extras.joint.body, node.position), _held(extras.joint.other, _vector(extras.joint.spring.end))]
		_drivers.append(_apply_spring.bind(extras.joint.spring, ends[0], ends[1]))
	elif extras.has("force"):
		_drivers.append(_apply_force.bind(node, extras.force, _held(extras.force.body, node.position)))
	elif extras.has("trigger"):
		node.body_entered.connect(_on_body_entered.bind(extras.trigger))
		for entry: float in extras.trigger.get("switches_on", []):
			_off[_parts[int(entry)]] = true
		if extras.trigger.has("newtons"):
			_drivers.append(_apply_wind.bind(node, _vector(extras.trigger.newtons)))


## Returns a point of the model as a body and the place on it. The model itself stands for the world.
func _held(entry: Variant, point: Vector3) -> Dictionary:
	var body: Node3D = self if entry == null else _parts[int(entry)]
	return {"body": body, "point": point if entry == null else body.transform.affine_inverse() * point}


func _apply_force(marker: Node, force: Dictionary, at: Dictionary) -> void:
	var time := fmod(_simulated_seconds, force.cycle[2]) if force.cycle else 0.0
	if not _off.has(marker) and (not force.cycle or (force.cycle[0] <= time and time < force.cycle[1])):
		_push(at, global_basis.orthonormalized() * _vector(force.newtons))


func _apply_spring(spring: Dictionary, start: Dictionary, end: Dictionary) -> void:
	var way: Vector3 = end.body.to_global(end.point) - start.body.to_global(start.point)
	var parting := _velocity(end) - _velocity(start)
	var pull: float = spring.stiffness * (way.length() - spring.length) + spring.damping * parting.dot(way.normalized())
	var newtons: Vector3 = way.normalized() * pull + parting * spring.drag
	_push(start, newtons)
	_push(end, -newtons)


func _apply_wind(area: Area3D, newtons: Vector3) -> void:
	for body in area.get_overlapping_bodies():
		if body is RigidBody3D and _is_player(body):
			body.apply_central_force(global_basis.orthonormalized() * newtons)


func _push(at: Dictionary, newtons: Vector3) -> void:
	if is_instance_valid(at.body) and at.body is RigidBody3D and not at.body.freeze:
		at.body.apply_force(newtons, at.body.global_basis * at.point)


func _velocity(at: Dictionary) -> Vector3:
	if at.body is not RigidBody3D:
		return Vector3.ZERO
	return at.body.linear_velocity + at.body.angular_velocity.cross(at.body.global_basis * (at.point - at.body.center_of_mass))


func _on_body_entered(body: Node3D, trigger: Dictionary) -> void:
	if not _is_player(body) or trigger.get("only_for", body.get("kind")) != body.get("kind"):
		return
	for entry: float in trigger.get("switches_on", []):
		_switch.call_deferred(int(entry), true)
	for entry: float in trigger.get("switches_off", []):
		_switch.call_deferred(int(entry), false)
	triggered.emit(trigger, body)


func _switch(entry: int, is_on: bool) -> void:
	var node: Variant = _parts[entry]
	if not is_instance_valid(node):
		return
	_off.erase(node)
	if node is RigidBody3D:
		node.freeze = not is_on
	elif node is Joint3D:
		node.get_node(node.node_b).sleeping = false
		node.queue_free()
	else:
		node.visible = is_on


func _is_player(body: Node3D) -> bool:
	return not (body is StaticBody3D or body.is_in_group("mechanism_parts"))


func _vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])
