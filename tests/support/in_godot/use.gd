extends "job.gd"
## Uses the sample's level, fighter and weapon as the manual says, and reports what happens.

var level: Node3D


func run() -> Dictionary:
	level = load(job.folder + "/godot/15.tscn").instantiate()
	var found := {"bodies_before_ready": level.find_children("*", "StaticBody3D").size()}
	root.add_child(level)
	await physics_frame
	found.merge(await break_a_crate())
	found.merge(await copy_the_level())
	found.merge(await fight())
	found.path = Array(level.waypoints.get_id_path(0, 2))
	found.jumps = [level.is_jump(2, 3), level.is_jump(3, 2)]
	var spawn: Node3D = get_first_node_in_group("spawns")
	found.ground = [spawn.get_node("Ground").global_position.y, spawn.get_meta("extras").ground[1]]
	found.blocks_from_below = is_blocked(Vector3(3, 0.1, 3), Vector3.UP)
	return found


func break_a_crate() -> Dictionary:
	var crate: Node3D = level.find_child("D_BBox01")
	var loot: Node3D = level.find_child("D_wpBBox01")
	var state := func() -> Array:
		return [crate.is_visible_in_tree(), is_blocked(crate.position + Vector3(0, 0.6, -2), Vector3.BACK * 2), loot.visible, loot.get_node("Pickup").is_in_group("pickups")]
	var found := {"whole": state.call(), "hits": [crate.hit(60), crate.health]}
	await frames(10)
	found.splinters = level.find_child("boxhit", true, false).find_children("*", "CPUParticles3D")[0].is_visible_in_tree()
	found.hits += [crate.hit(60), crate.hit(60)]
	await frames(10)
	found.breaking = state.call()
	found.lid = crate.get_node("Model/Lid").position.x
	found.parts_shown = crate.get_node("Model/Lid").visible
	await frames(50)
	found.broken = state.call()
	while level.find_child("box???", true, false):  # An effect frees itself once its sound has ended.
		OS.delay_msec(5)
		await process_frame
	var other: Node3D = level.find_child("D_BBox02")
	var place := other.position
	other.free()
	await frames(2)
	found.wall_after_free = is_blocked(place + Vector3.UP * 2, Vector3.DOWN * 1.5)
	return found


func copy_the_level() -> Dictionary:
	var counts := []
	for mode in ["story", "team-deathmatch"]:
		level.mode = mode
		await frames(2)
		var copy := level.duplicate()
		root.add_child(copy)
		counts += [[level, copy].map(func(one: Node) -> int: return one.find_children("*", "", true, false).size())]
		copy.free()
	return {"nodes_in_copies": counts}


func fight() -> Dictionary:
	var fighter: Node3D = load(job.folder + "/godot/fighters/p0.tscn").instantiate()
	var sword: Node3D = load(job.folder + "/godot/models/w0_0.tscn").instantiate()
	root.add_child(fighter)
	fighter.hold(sword)
	var player: AnimationPlayer = fighter.get_node("AnimationPlayer")
	var found := {"first_clip": player.current_animation, "sword_bodies": sword.find_children("*", "StaticBody3D").size()}
	fighter.play("run")
	await frames(90)
	found.still_running = player.current_animation == "run"
	fighter.play("sword-attack-1", 0)
	found.attacks = []
	for step in 3:
		found.attacks.append(not fighter.attack_window().is_empty())
		await frames(20)
	player.seek(0.3, true)
	await frames(2)
	found.hand = [sword.global_position.x, sword.global_position.y, sword.global_position.z]
	return found


func is_blocked(from: Vector3, way: Vector3) -> bool:
	return not root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, from + way)).is_empty()


func frames(count: int) -> void:
	for frame in count:
		await physics_frame
