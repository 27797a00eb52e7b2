extends SceneTree
## Prints the time from load to ready, the texture memory, and the draws in the worst of a level's views.


func _initialize() -> void:
	await process_frame
	var before := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
	var started := Time.get_ticks_usec()
	var level: Node3D = load(OS.get_environment("SCENE")).instantiate()
	root.add_child(level)
	var result := {"seconds": (Time.get_ticks_usec() - started) / 1e6, "draws": 0}
	if DisplayServer.get_name() != "headless":
		await process_frame
		result.megabytes = (Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED) - before) / 1e6
		result.draws = await most_draws()
	print("RESULT ", JSON.stringify(result))
	quit()


## Looks at the middle of the level from four of its spawns, and from far above.
func most_draws() -> int:
	var camera := Camera3D.new()
	root.add_child(camera)
	var spawns := get_nodes_in_group("spawns").map(func(spawn: Node3D) -> Vector3: return spawn.global_position)
	var middle: Vector3 = spawns.reduce(func(sum: Vector3, place: Vector3) -> Vector3: return sum + place) / spawns.size()
	var most := 0
	for eye: Vector3 in spawns.slice(0, 16, 4) + [middle + Vector3(1, 150, 150)]:
		camera.look_at_from_position(eye + Vector3.UP, middle)
		for frame in 3:
			await process_frame
		most = maxi(most, int(Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)))
	return most
