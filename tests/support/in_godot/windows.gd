extends "job.gd"
## Sets an effect's time to each of a job's moments. Returns, for each sound and particle system, when it is on.


func run() -> Dictionary:
	var effect: Node3D = load(job.scene).instantiate()
	effect.loops = job.loops
	Engine.time_scale = 0
	root.add_child(effect)
	var found := {}
	for seconds: float in job.moments:
		effect.seconds = seconds
		await process_frame
		await process_frame
		for speaker: Node in effect.find_children("*", "AudioStreamPlayer3D"):
			found[speaker.get_parent().name] = found.get(speaker.get_parent().name, "") + ("#" if speaker.playing else "-")
		for system: Node in effect.find_children("*", "CPUParticles3D"):
			found[system.name] = found.get(system.name, "") + ("#" if system.visible and system.emitting else "-")
	return found
