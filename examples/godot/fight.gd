extends Node3D
## A fighter runs, breaks crates and takes their loot, while a guard walks between the waypoints.

const RUNNING_SPEED := 6.0
const WALKING_SPEED := 2.0
const REACH := 2.0
const DAMAGE := 60
const ATTACK := "sword-attack-1"

@export var weapon: PackedScene

## The models of all that the player has taken.
var taken: Array[String] = []

var _has_struck := false
var _route := PackedVector3Array()

@onready var level: Node3D = $Level
@onready var player: CharacterBody3D = $Player
@onready var fighter: Node3D = $Player/Fighter
@onready var guard: Node3D = $Guard


func _ready() -> void:
	level.pickup_touched.connect(_on_pickup_touched)
	level.volume_entered.connect(_on_volume_entered)
	fighter.hold(weapon.instantiate())
	$Player/Arm.add_excluded_object(player.get_rid())
	_go_to_spawn()
	guard.play("walk-forward")
	guard.position = level.waypoints.get_point_position(0)


func _physics_process(delta: float) -> void:
	if fighter.get_node("AnimationPlayer").current_animation == ATTACK:
		if fighter.attack_window() and not _has_struck:
			_strike()
	elif Input.is_action_just_pressed("ui_accept"):
		_attack()
	else:
		_run(delta)
	_patrol(delta)


func _run(delta: float) -> void:
	var keys := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	player.velocity = Vector3(keys.x * RUNNING_SPEED, player.velocity.y, keys.y * RUNNING_SPEED)
	player.velocity += player.get_gravity() * delta
	if player.is_on_floor() and player.is_on_wall():
		player.velocity.y = 3.0  # A small hop takes the player up a step.
	player.move_and_slide()
	fighter.play("run" if keys else "idle")
	if keys:
		fighter.rotation.y = atan2(keys.x, keys.y)


## A game without Common/character.amb has no attacks, and then the blow lands at once.
func _attack() -> void:
	_has_struck = false
	if ATTACK in fighter.clips:
		fighter.play(ATTACK)
	else:
		_strike()


func _strike() -> void:
	_has_struck = true
	for prop: Node3D in get_tree().get_nodes_in_group("breakables"):
		if prop.global_position.distance_to(player.global_position) < REACH:
			prop.hit(DAMAGE)


func _patrol(delta: float) -> void:
	if _route.is_empty():
		var from: int = level.waypoints.get_closest_point(guard.position)
		_route = level.waypoints.get_point_path(from, randi() % level.waypoints.get_point_count())
		return
	var goal := _on_the_floor(_route[0])
	guard.rotation.y = atan2(goal.x - guard.position.x, goal.z - guard.position.z)
	guard.position = guard.position.move_toward(goal, WALKING_SPEED * delta)
	if guard.position == goal:
		_route.remove_at(0)


func _on_the_floor(point: Vector3) -> Vector3:
	var down := PhysicsRayQueryParameters3D.create(point, point + Vector3.DOWN * 5)
	down.exclude = [player.get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(down).get("position", point)


func _go_to_spawn() -> void:
	player.global_position = get_tree().get_first_node_in_group("spawns").get_node("Ground").global_position
	player.velocity = Vector3.ZERO


func _on_pickup_touched(pickup: Node3D, _body: Node3D) -> void:
	taken.append(pickup.get_meta("extras").model)
	$Message.text = "You have taken %s." % ", ".join(taken)
	pickup.queue_free()


func _on_volume_entered(volume: Dictionary, _body: Node3D) -> void:
	if volume.kind == "kill":
		_go_to_spawn()
