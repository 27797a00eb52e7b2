# Shows a level at two moments, drops a ball at each spawn onto its collision, and prints the outcome as JSON.
extends SceneTree

const BALL_RADIUS := 0.3
const PHYSICS_FRAMES := 240


func point(text: String) -> Vector3:
	var parts := text.split_floats(",")
	return Vector3(parts[0], parts[1], parts[2])


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var folder := "res://build/levels/%s/" % arguments[0]
	var manifest: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder + "level.json"))
	var level: Node = load(folder + "level.gltf").instantiate()
	var collision: Node = load(folder + "collision.gltf").instantiate()
	root.add_child(level)
	root.add_child(collision)
	await process_frame

	var camera := Camera3D.new()
	root.add_child(camera)
	camera.fov = 60
	camera.look_at_from_position(point(arguments[2]), point(arguments[3]))
	var player: AnimationPlayer = level.get_node_or_null("AnimationPlayer")
	var clips := player.get_animation_list() if player else PackedStringArray()
	var looping := Array(clips).filter(func(clip): return player.get_animation(clip).loop_mode).size()
	var pictures := []
	for seconds in [0.0, 1.1]:
		for clip in clips:
			player.play(clip)
			player.seek(seconds, true)
			player.pause()
		await process_frame
		await RenderingServer.frame_post_draw
		pictures.append(root.get_texture().get_image())
		pictures[-1].save_png("%s-%d.png" % [arguments[1], pictures.size() - 1])

	level.free()
	var balls := []
	for spawn in manifest.spawns:
		if manifest.mode == null or manifest.mode in spawn.modes:
			balls.append(drop(Vector3(spawn.position[0], spawn.position[1] + 1, spawn.position[2])))
	for frame in PHYSICS_FRAMES:
		await physics_frame

	print("RESULT ", JSON.stringify({
		"clips": clips,
		"looping": looping,
		"static_bodies": collision.find_children("*", "StaticBody3D").size(),
		"balls": balls.size(),
		"balls_that_landed": balls.filter(func(ball): return ball.has_meta("landed")).size(),
		"picture_change": pictures[0].compute_image_metrics(pictures[1], false).mean,
	}))
	quit()


func drop(from: Vector3) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = BALL_RADIUS
	ball.add_child(shape)
	ball.position = from
	ball.collision_layer = 2  # So that balls meet only the level.
	ball.contact_monitor = true
	ball.max_contacts_reported = 1
	ball.body_entered.connect(func(_body): ball.set_meta("landed", true))
	root.add_child(ball)
	return ball
