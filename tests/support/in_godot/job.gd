extends SceneTree
## A script that gets JSON in the variable JOB, and prints what its run() returns.

var job: Dictionary = JSON.parse_string(OS.get_environment("JOB"))


func _initialize() -> void:
	await process_frame
	print("RESULT ", JSON.stringify(await call("run")))
	quit()


func point(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
