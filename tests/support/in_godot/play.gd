extends "job.gd"
## In each of a job's modes: lists what is there, and drops a ball on each spawn and each pickup.

const RADIUS := 0.2
const FRAMES := 130

var level: Node3D


func run() -> Dictionary:
	level = load(job.scene).instantiate()
	root.add_child(level)
	level.pickup_touched.connect(on_pickup_touched)
	level.volume_entered.connect(func(volume: Dictionary, ball: Node) -> void: ball.get_meta("volumes").append(volume.kind))
	var results := {"first_mode": level.mode}
	for mode: String in job.modes:
		level.mode = mode
		await process_frame
		results[mode] = await play()
	return results


func play() -> Dictionary:
	var found := {"bodies": entries(level.find_children("*", "StaticBody3D", true, false).filter(func(body: Node) -> bool: return body.can_process() and not body.get_meta("extras", {}).has("body")))}
	var balls := {}
	for group in ["spawns", "pickups", "volumes"]:
		found[group] = entries(get_nodes_in_group(group))
		balls[group] = get_nodes_in_group(group).map(drop_on)
	var hazards := get_nodes_in_group("volumes")
	var before := hazards.map(func(area: Node3D) -> Transform3D: return area.global_transform)
	var heard := {}
	for frame in FRAMES:
		await physics_frame
		for speaker in level.find_children("*", "AudioStreamPlayer3D", true, false):
			if speaker.playing:
				heard.get_or_add("%s %s" % [entry_of(speaker), speaker.get_parent().name], level.seconds)
	found.sounds_first_heard = heard.values()
	found.music = level.has_node("Music") and level.get_node("Music").playing
	found.moving_volumes = entries(hazards.filter(func(area: Node3D) -> bool: return area.global_transform not in before))
	found.pickups_left = entries(get_nodes_in_group("pickups"))
	for group: String in balls:
		found["balls_on_" + group] = balls[group].map(outcome)
	return found


func drop_on(target: Node3D) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = RADIUS
	ball.add_child(shape)
	ball.position = target.get_child(0).global_position if target is Area3D else target.global_position
	ball.position.y += 1
	if target.is_in_group("volumes"):  # A trap has its post in the middle.
		ball.position.x += target.get_child(0).shape.size.x / 3
	ball.contact_monitor = true
	ball.max_contacts_reported = 1
	ball.continuous_cd = true
	for other in get_nodes_in_group("balls"):
		ball.add_collision_exception_with(other)
	ball.add_to_group("balls")
	ball.set_meta("target", entry_of(target))
	for list in ["hit", "took", "volumes"]:
		ball.set_meta(list, [])
	ball.body_entered.connect(func(body: Node) -> void: ball.get_meta("hit").append(entry_of(body)))
	root.add_child(ball)
	return ball


func on_pickup_touched(pickup: Node3D, ball: Node3D) -> void:
	if entry_of(pickup) == ball.get_meta("target"):
		ball.get_meta("took").append(entry_of(pickup))
		pickup.queue_free()


func outcome(ball: RigidBody3D) -> Dictionary:
	var result := {}
	for key in ball.get_meta_list():
		result[key] = ball.get_meta(key)
	ball.free()
	return result


func entries(nodes: Array) -> Array:
	return nodes.map(entry_of)


func entry_of(node: Node) -> int:
	var extras: Dictionary = node.get_meta("extras", {})
	return extras.entry if extras.has("entry") else entry_of(node.get_parent())
