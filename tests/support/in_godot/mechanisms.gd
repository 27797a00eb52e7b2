extends "rolling.gd"
## Wakes a mechanism of a level with a ball that is far above it. After ten seconds, another ball meets it.


func run() -> Dictionary:
	Engine.physics_ticks_per_second = job.rate
	var found := {}
	for name: String in job.cases:
		found[name] = await try(job.cases[name])
	return found


func try(case: Dictionary) -> Dictionary:
	open(case.scene)
	var model := find_model(case.model)
	var is_alone := model == null  # No level here has it, so there is no floor for the ball either.
	if is_alone:
		model = load(case.scene.get_base_dir() + "/models/%s.tscn" % case.model).instantiate()
		model.position.y = 500
		level.add_child(model)
	var waker := new_ball("paper", model.global_position + Vector3.UP * 30)
	waker.gravity_scale = 0
	var parts := model.find_children("*", "RigidBody3D", false, false)
	var starts := parts.map(func(part: Node3D) -> Vector3: return part.position)
	await wait(10)
	var found := {"speed": 0.0, "sunk": 0.0, "frozen": parts.any(func(part: RigidBody3D) -> bool: return part.freeze)}
	var rests := parts.map(func(part: Node3D) -> Transform3D: return part.transform)
	for number in parts.size():
		found.speed = maxf(found.speed, parts[number].linear_velocity.length())
		found.sunk = maxf(found.sunk, parts[number].position.distance_to(starts[number]))
	var ball := new_ball(case.ball, model.to_global(point(case.start)))
	ball.gravity_scale *= float(not is_alone)
	found.merge({"moved": 0.0, "turned": 0.0, "highest": -INF})
	for frame in roundi(case.seconds * job.rate):
		ball.steering = Vector3.ZERO if ["finish_reached", ""] in signals else steering(ball, model.to_global(point(case.goal)), 3.0)
		await physics_frame
		found.highest = maxf(found.highest, model.to_local(ball.position).y)
		for number in parts.size():
			if is_instance_valid(parts[number]):
				found.moved = maxf(found.moved, parts[number].position.distance_to(rests[number].origin))
				found.turned = maxf(found.turned, parts[number].quaternion.angle_to(rests[number].basis.get_rotation_quaternion()))
	var joints := model.find_children("*", "Joint3D", false, false).size()
	return found.merged({"ball": numbers(model.to_local(ball.position)), "signals": signals, "joints": joints})


func find_model(name: String) -> Node3D:
	for model: Node in level.find_children("Model", "", true, false):
		if model.get_parent().get_meta("extras").model == name:
			return model
	return null
