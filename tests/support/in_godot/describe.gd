extends "job.gd"
## Loads each of a job's scenes, lets it play for a moment, and returns the names of its nodes and their classes.


func run() -> Dictionary:
	var found := {}
	for path: String in job.scenes:
		var scene: Node = load(path).instantiate()
		root.add_child(scene)
		for seconds in [0.1, 0.6]:
			scene.set("seconds", seconds)
			await process_frame
		found[path] = scene.find_children("*").map(func(node: Node) -> Array: return [node.name, node.get_class()])
		scene.free()
	return found
