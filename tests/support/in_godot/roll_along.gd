extends "rolling.gd"
## Steers the ball from the start along job.route, for at most 30 seconds to each point. A point may have a speed.


func run() -> Dictionary:
	Engine.physics_ticks_per_second = job.rate
	open(job.scene)
	level.sector = 1
	var ball := new_ball(level.start_ball, level.reset_point(1).global_position)
	var reached := 0
	for place: Array in job.route:
		var goal := Vector3(place[0], 0, place[1])
		for frame in 30 * Engine.physics_ticks_per_second:
			if is_near(ball, goal) or ["fell", ""] in signals:
				break
			ball.steering = steering(ball, goal, place[2] if place.size() > 2 else 2.0)
			await physics_frame
		if not is_near(ball, goal):
			break
		reached += 1
	return {"reached": reached, "place": numbers(ball.position), "signals": signals}
