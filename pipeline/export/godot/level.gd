@tool
extends Node3D
## A level built by meteor-pipeline.
##
## It places the stage and the objects of one mode, and does what their glTF extras describe.
## Each object keeps those as its "extras" metadata.

## A body has entered a pickup. Free the pickup to take it.
signal pickup_touched(pickup: Node3D, body: Node3D)
## A body has entered a volume. [param volume] has its "kind", "damage" and "team".
signal volume_entered(volume: Dictionary, body: Node3D)

## The weights of surface.gdshader's blend factors. The screen has no alpha.
const FACTORS := {
	"zero": Vector4.ZERO,
	"one": Vector4(1, 0, 0, 0),
	"src-color": Vector4(0, 1, 0, 0),
	"src-alpha": Vector4(0, 0, 1, 0),
	"dst-color": Vector4(0, 0, 0, 1),
	"dst-alpha": Vector4(1, 0, 0, 0),
}
## Metres. Physics engines need some depth in a box.
const THINNEST := 0.01
## Within this many heights of the eye, a sound is at its full volume.
const FULL_VOLUME := 4.0

@export_storage var surface: Shader
## What is the same in every mode.
@export_storage var stage: PackedScene
## The scene of each mode's objects, by the mode's name.
@export_storage var modes: Dictionary
## The images and sounds that extras name, by URI.
@export_storage var files: Dictionary
@export_storage var eye_height: float
@export_storage var to_sun: Vector3
@export_storage var sunlight: Vector4
## Setting it starts the level again, with that mode's props, collision, triggers and spawns.
@export var mode: String:
	set(value):
		if not modes.has(value):
			push_error('This level has no mode "%s". It has %s.' % [value, ", ".join(modes.keys())])
			return
		mode = value
		if is_node_ready() and Engine.is_in_physics_frame():
			_start.call_deferred()  # Bodies cannot be removed while physics reports on them.
		elif is_node_ready():
			_start()

## The time since the level started. All that moves follows it.
var seconds := 0.0

var _objects: Node3D
## What to do in each frame, by the instance id of the node or material that moves.
var _motions: Dictionary[int, Array] = {}
var _materials := {}
var _shaders := {}
var _textures := {}


func _ready() -> void:
	_add(stage, "Stage")
	_start()


func _process(delta: float) -> void:
	seconds += delta
	_move()


func _validate_property(property: Dictionary) -> void:
	if property.name == "mode":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(modes.keys())


func _start() -> void:
	if _objects:
		remove_child(_objects)
		_objects.queue_free()
	_objects = _add(modes[mode], "Objects")
	seconds = 0.0
	_move()


func _move() -> void:
	for id: int in _motions.keys():
		var moved := instance_from_id(id)
		if moved == null:
			_motions.erase(id)
		elif moved is Material or moved.is_inside_tree():
			for motion: Callable in _motions[id]:
				motion.call()


func _animate(moved: Object, motion: Callable) -> void:
	_motions.get_or_add(moved.get_instance_id(), []).append(motion)


## The new nodes have no owner, so the editor shows them but never saves them.
func _add(scene: PackedScene, title: String) -> Node3D:
	var root: Node3D = scene.instantiate()
	root.name = title
	add_child(root)
	for player: AnimationPlayer in root.find_children("*", "AnimationPlayer"):
		_play_every_clip(player)
	for node: Node3D in root.find_children("*", "Node3D"):
		_set_up(node, _extras_of(node))
	return root


func _set_up(node: Node3D, extras: Dictionary) -> void:
	if node is MeshInstance3D:
		_set_materials(node, extras if extras else _extras_of(node.get_parent()))
	if node is CollisionShape3D and node.shape is ConcavePolygonShape3D:
		node.shape.backface_collision = true
	if extras.get("role") == "spawn":
		_attach(Marker3D.new(), node, extras, "spawns")
	if extras.has("bounds"):
		_add_area(node, extras)
	if extras.get("follows_camera"):
		_animate(node, func() -> void: node.global_position = _eye().origin)
	if extras.has("pickup"):
		_animate(node, _spin_and_bob.bind(node, node.transform, extras.pickup))
	if extras.has("billboard"):
		_animate(node, _face_the_eye.bind(node, extras))
	if files.has(extras.get("sound", {}).get("uri")):
		_add_speaker(node, extras)


# Play


func _add_area(node: Node3D, extras: Dictionary) -> void:
	var box := AABB(_vector(extras.bounds[0]), Vector3.ZERO).expand(_vector(extras.bounds[1]))
	# Physics engines cannot scale a shape unevenly, so the box takes the scale instead.
	box = Transform3D(Basis.from_scale(node.global_basis.get_scale()), Vector3.ZERO) * box
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = box.size.maxf(THINNEST)
	shape.position = box.get_center()
	var area := Area3D.new()
	area.set_disable_scale(true)
	area.add_child(shape, true)
	area.body_entered.connect(_on_body_entered.bind(node, extras))
	_attach(area, node, extras, "pickups" if extras.has("pickup") else "volumes")


func _attach(child: Node3D, node: Node3D, extras: Dictionary, group: String) -> void:
	child.set_meta("extras", extras)
	child.add_to_group(group)
	node.add_child(child, true)


func _on_body_entered(body: Node3D, node: Node3D, extras: Dictionary) -> void:
	if body is StaticBody3D:
		return
	if extras.has("pickup"):
		pickup_touched.emit(node, body)
	else:
		volume_entered.emit(extras.volume, body)


# Motion


## A player plays one clip at a time, and each would put the others' nodes back at rest. So this plays the tracks.
func _play_every_clip(player: AnimationPlayer) -> void:
	for title in player.get_animation_list():
		var clip := player.get_animation(title)
		for track in clip.get_track_count():
			var is_scale := clip.track_get_type(track) == Animation.TYPE_SCALE_3D
			if clip.track_get_key_count(track) > 1 or is_scale and clip.track_get_key_value(track, 0) != Vector3.ONE:
				var node: Node3D = player.get_parent().get_node(clip.track_get_path(track))
				_animate(node, _play_track.bind(node, clip, track))


func _play_track(node: Node3D, clip: Animation, track: int) -> void:
	var time := fposmod(seconds, clip.length) if clip.loop_mode else seconds
	match clip.track_get_type(track):
		Animation.TYPE_POSITION_3D:
			node.position = clip.position_track_interpolate(track, time)
		Animation.TYPE_ROTATION_3D:
			node.rotation = clip.rotation_track_interpolate(track, time).get_euler()
		Animation.TYPE_SCALE_3D:
			node.scale = clip.scale_track_interpolate(track, time)


func _spin_and_bob(node: Node3D, rest: Transform3D, pickup: Dictionary) -> void:
	node.position.y = rest.origin.y + pickup.lift + pickup.bob * sin(pickup.bob_rate * seconds)
	node.quaternion = rest.basis.get_rotation_quaternion() * Quaternion(Vector3.UP, pickup.spin * seconds)


func _face_the_eye(node: Node3D, extras: Dictionary) -> void:
	var eye := _eye()
	var forward := eye.origin - node.global_position
	var up := Vector3.UP
	if extras.billboard == "upright":
		forward.y = 0
	elif extras.has("faces_screen"):
		forward = eye.basis.z
		up = eye.basis.y
	forward = forward.normalized()
	var right := up.cross(forward).normalized()
	var above := node.get_parent_node_3d().global_basis
	if not right.is_zero_approx() and above.determinant() != 0:
		var turned := Basis(right, forward, right.cross(forward))
		node.rotation = (above.orthonormalized().inverse() * turned).get_euler()


func _eye() -> Transform3D:
	# An exported game has no EditorInterface, so it cannot be named here.
	var editor := Engine.get_singleton("EditorInterface") if Engine.is_editor_hint() else null
	var camera: Camera3D = (editor.get_editor_viewport_3d() if editor else get_viewport()).get_camera_3d()
	return camera.global_transform if camera else global_transform


# Sound


func _add_speaker(node: Node3D, extras: Dictionary) -> void:
	var speaker := AudioStreamPlayer3D.new()
	speaker.stream = _looped(_file(extras.sound)) if extras.sound.loops else _file(extras.sound)
	speaker.unit_size = FULL_VOLUME * eye_height
	speaker.max_db = 0
	_attach(speaker, node, extras, "sounds")
	if not Engine.is_editor_hint():
		_animate(speaker, _sound.bind(speaker, extras.sound, _period(node)))


## A sound starts in each turn of its effect. One that loops is stopped at its end.
func _sound(speaker: AudioStreamPlayer3D, sound: Dictionary, period: float) -> void:
	var turn := floori((seconds - sound.start) / period)
	if sound.loops and seconds - turn * period > sound.end:
		speaker.stop()
	elif turn > speaker.get_meta("turn", -1):
		speaker.set_meta("turn", turn)
		speaker.play()


func _looped(stream: AudioStream) -> AudioStream:
	var copy := stream.duplicate()
	if copy is AudioStreamWAV:
		copy.loop_mode = AudioStreamWAV.LOOP_FORWARD
		copy.loop_end = roundi(copy.get_length() * copy.mix_rate)
	else:
		copy.loop = true
	return copy


# Materials


func _set_materials(node: MeshInstance3D, extras: Dictionary) -> void:
	var wave: Dictionary = extras.get("wave", {})
	node.lod_bias = 128.0  # The importer's simpler meshes would smear the baked light.
	if wave:
		node.extra_cull_margin = _vector(wave.amplitude).length()
	for index in node.mesh.get_surface_count():
		var key := [node.mesh.surface_get_material(index), wave, _period(node)]
		if key not in _materials:
			_materials[key] = _make_material.callv(key)
		node.set_surface_override_material(index, _materials[key])


func _make_material(stand_in: BaseMaterial3D, wave: Dictionary, period: float) -> ShaderMaterial:
	var extras := _extras_of(stand_in)
	var material := ShaderMaterial.new()
	material.shader = _shader({
		"TWO_SIDED": stand_in.cull_mode == BaseMaterial3D.CULL_DISABLED,
		"REPEATS": extras.get("wrap") == "repeat",
		"MIRRORED": extras.get("wrap") == "mirror",
		"MASKED": extras.has("cutoff"),
		"BLENDED": extras.has("factors"),
		"DEPTH_WRITE": extras.get("depth_write", false),
		"LIT": extras.has("emissive"),
		"SPHERE_MAPPED": extras.has("sphere_mapped"),
		"MIRROR": extras.has("reflection"),
	})
	var put := material.set_shader_parameter
	put.call("map", _with_mipmaps(_file(extras.get("texture"))))
	for key: String in ["colour", "emissive", "scroll", "cutoff", "strength"]:
		put.call(key, extras.get(key))
	put.call("to_sun", to_sun)
	put.call("sunlight", sunlight)
	if extras.has("factors"):
		put.call("source_factor", _factor(extras.factors.source))
		put.call("destination_factor", _factor(extras.factors.destination))
	if extras.has("reflection"):
		put.call("probe", _cubemap(extras.reflection.faces))
		put.call("tint", extras.reflection.tint + [extras.reflection.amount])
	if wave:
		put.call("wave_amplitude", wave.amplitude + [wave.frequency])
		put.call("wave_gradient", wave.gradient + [wave.phase])
	if wave or extras.has("scroll"):
		_animate(material, func() -> void: put.call("seconds", seconds))
	if extras.has("colour_keys"):
		_animate(material, func() -> void: put.call("colour", _colour_at(extras.colour_keys, fposmod(seconds, period))))
	if extras.has("flipbook"):
		var frames: Array = extras.flipbook.frames.map(func(frame: Variant) -> Texture2D: return _with_mipmaps(_file(frame)))
		_animate(material, func() -> void: put.call("map", frames[int(seconds * extras.flipbook.fps) % frames.size()]))
	return material


func _shader(switches: Dictionary) -> Shader:
	var defines := ""
	for key: String in switches:
		if switches[key]:
			defines += "#define %s\n" % key
	if defines not in _shaders:
		_shaders[defines] = Shader.new()
		_shaders[defines].code = defines + surface.code
	return _shaders[defines]


func _factor(title: String) -> Vector4:
	var plain := title.trim_prefix("one-minus-")
	return FACTORS[title] if plain == title else FACTORS.one - FACTORS[plain]


func _colour_at(keys: Array, time: float) -> Vector4:
	var colour := func(key: Array) -> Vector4: return Vector4(key[1], key[2], key[3], key[4])
	for next in range(1, keys.size()):
		if time < keys[next][0]:
			var share := maxf(inverse_lerp(keys[next - 1][0], keys[next][0], time), 0)
			return colour.call(keys[next - 1]).lerp(colour.call(keys[next]), share)
	return colour.call(keys[-1])


## Godot imports an image without mipmaps, until the editor happens to draw it in 3D.
func _with_mipmaps(texture: Texture2D) -> Texture2D:
	if texture and texture not in _textures:
		_textures[texture] = ImageTexture.create_from_image(_image_of(texture))
	return _textures.get(texture)


func _cubemap(faces: Array) -> Cubemap:
	var images: Array[Image] = []
	images.assign(faces.map(_file).map(_image_of))
	var cubemap := Cubemap.new()
	cubemap.create_from_images(images)
	return cubemap


func _image_of(texture: Texture2D) -> Image:
	var image := texture.get_image()
	image.decompress()
	image.generate_mipmaps()
	return image


# Extras


func _extras_of(item: Object) -> Dictionary:
	return item.get_meta("extras", {})


## The length of one turn of the effect that a node is in.
func _period(node: Node) -> float:
	if node == self:
		return 1.0
	return maxf(_extras_of(node.get_parent()).get("effect_duration", _period(node.get_parent())), 0.001)


func _file(reference: Variant) -> Resource:
	return files[reference.uri] if reference else null


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
