extends "job.gd"
## What the tests of Ballance's levels share.

var level: Node3D
var signals := []


func open(scene: String) -> void:
	if level:
		level.free()
	level = load(scene).instantiate()
	root.add_child(level)
	signals = []
	for name: String in ["checkpoint_reached", "transformer_reached", "extra_life_reached", "extra_point_reached"]:
		level.connect(name, func(what: Variant, _ball: Node) -> void: signals.append([name, str(what.name if what is Node else what)]))
	for name: String in ["fell", "finish_reached"]:
		level.connect(name, func(_ball: Node) -> void: signals.append([name, ""]))


func new_ball(kind: String, place: Vector3) -> RigidBody3D:
	var ball: RigidBody3D = level.balls[kind].instantiate()
	ball.position = place
	level.add_child(ball)
	return ball


func wait(seconds: float) -> void:
	for frame in roundi(seconds * Engine.physics_ticks_per_second):
		await physics_frame


## Returns which way a player would push to roll towards a point at that speed.
func steering(ball: RigidBody3D, goal: Vector3, speed: float) -> Vector3:
	var flat := Vector3(1, 0, 1)
	return ((((goal - ball.position) * flat).normalized() * speed - ball.linear_velocity * flat) * 2).limit_length(1)


func is_near(ball: Node3D, goal: Vector3) -> bool:
	return ((goal - ball.position) * Vector3(1, 0, 1)).length() < 0.4


func numbers(vector: Vector3) -> Array:
	return [snappedf(vector.x, 0.01), snappedf(vector.y, 0.01), snappedf(vector.z, 0.01)]
