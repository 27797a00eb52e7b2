extends "rolling.gd"
## Plays examples/godot/roll.tscn with its own keys: falls once, and then rolls to the finish.


func run() -> Dictionary:
	var game: Node3D = load("res://roll.tscn").instantiate()
	root.add_child(game)
	var first: Node = game.ball
	var found := {"parts": [get_nodes_in_group("mechanism_parts").size()], "swing": 0.0, "heard": false}
	Input.action_press("ui_left")
	while is_instance_valid(first):
		await physics_frame
	while not game.has_finished:
		var way := steering(game.ball, Vector3(game.ball.position.x + 2, 0, 0), 2.5)
		Input.action_press("ui_up", maxf(way.x, 0))
		Input.action_press("ui_left", maxf(-way.z, 0))
		Input.action_press("ui_right", maxf(way.z, 0))
		await physics_frame
		found.heard = found.heard or game.ball.get_node("Rolling").playing
		for board: Node3D in game.find_children("P_Modul_19_Board", "RigidBody3D", true, false):
			found.swing = maxf(found.swing, absf(board.rotation.z))
	found.parts.append(get_nodes_in_group("mechanism_parts").size())
	var flames := ["next_flame", "reached_flames"].map(func(name: String) -> bool: return game.find_child(name, true, false).visible)
	return found.merged({"sector": game.level.sector, "flames": flames, "message": game.get_node("Message").text})
