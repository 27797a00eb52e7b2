extends "job.gd"
## Plays examples/godot/fight.tscn with its own keys: runs to a crate that holds loot, breaks it, and takes the loot.

var game: Node3D


func run() -> Dictionary:
	game = load("res://fight.tscn").instantiate()
	root.add_child(game)
	await physics_frame
	var guard_start: Vector3 = game.guard.position
	var found := {"armed": game.fighter.get_node("Skeleton/d_wpnR").get_child_count(), "clips": {}}
	var crate: Node3D = get_nodes_in_group("breakables").filter(func(prop: Node) -> bool: return game.level.props(prop.loot) != [])[0]
	var loot: Node3D = game.level.props(crate.loot)[0]
	found.loot = loot.get_meta("extras").model
	if job.start_near:  # A real level has walls between its spawns and its crates.
		game.player.position = free_place_near(crate)
	while crate.health > 0:
		await steer(crate.position, found.clips)
		if game.player.position.distance_to(crate.position) < 1.9 and Engine.get_physics_frames() % 10 == 0:
			Input.action_release("ui_accept")
			Input.action_press("ui_accept")
	while is_instance_valid(loot):
		await steer(loot.position, found.clips)
	for frame in 240:
		await physics_frame
	return found.merged({"taken": game.taken, "guard_walked": game.guard.position.distance_to(guard_start)})


func steer(goal: Vector3, clips: Dictionary) -> void:
	var way: Vector3 = (goal - game.player.position).normalized()
	var strengths := {"ui_right": way.x, "ui_left": -way.x, "ui_down": way.z, "ui_up": -way.z}
	for action: String in strengths:
		Input.action_press(action, maxf(strengths[action], 0))
	await physics_frame
	clips[game.fighter.get_node("AnimationPlayer").current_animation] = true


func free_place_near(crate: Node3D) -> Vector3:
	var space := root.world_3d.direct_space_state
	for step in 16:
		var way := Vector3.RIGHT.rotated(Vector3.UP, step * TAU / 16)
		var above := crate.position + Vector3.UP * 0.7
		var floor_hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(above + way * 3, above + way * 3 + Vector3.DOWN * 1.5))
		if floor_hit and not space.intersect_ray(PhysicsRayQueryParameters3D.create(above + way * 3.5, above + way * 1.3)):
			return floor_hit.position
	return Vector3.INF
