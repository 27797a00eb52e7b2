extends "job.gd"
## Takes the pictures of each of a job's subjects, in a game or in the editor. Returns the renderer's name.


func run() -> String:
	for subject: Dictionary in job.subjects:
		await photograph(subject)
	return RenderingServer.get_current_rendering_method()


func photograph(subject: Dictionary) -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(subject.size[0], subject.size[1])
	viewport.msaa_3d = Viewport.MSAA_4X
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	RenderingServer.set_default_clear_color(Color.BLACK)
	var cameras: Array[Camera3D] = [Camera3D.new()]
	cameras[0].fov = 60
	viewport.add_child(cameras[0])

	var level: Node3D
	if Engine.is_editor_hint():
		level = await open_in_editor()
		viewport.world_3d = level.get_world_3d()
		cameras.append(Engine.get_singleton("EditorInterface").get_editor_viewport_3d().get_camera_3d())
	else:
		level = load(subject.scene).instantiate()
		viewport.add_child(level)
	for particles: CPUParticles3D in level.find_children("*", "CPUParticles3D", true, false):
		particles.layers = 0  # They are random, so no two pictures of them are alike.
	Engine.time_scale = 0
	for shot: Dictionary in subject.shots:
		for camera in cameras:
			camera.look_at_from_position(point(shot.eye), point(shot.at))
		level.set("seconds", shot.seconds)
		if "/fighters/" in subject.scene:
			level.play("idle", 0)
			level.get_node("AnimationPlayer").seek(shot.seconds, true)
		await process_frame
		await process_frame
		RenderingServer.force_draw()
		viewport.get_texture().get_image().save_png(shot.file)
	viewport.free()


func open_in_editor() -> Node3D:
	var editor := Engine.get_singleton("EditorInterface")
	while editor.get_resource_filesystem().is_scanning() or editor.get_edited_scene_root() == null:
		await process_frame
	return editor.get_edited_scene_root()
