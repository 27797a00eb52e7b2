extends Node3D
## Steer a ball from the start to the finish.

## The camera is above the ball and behind it, in the space of the reset point.
const CAMERA_OFFSET := Vector3(0, 8.75, -5.5)

var ball: RigidBody3D
var has_finished := false
var _view: Basis

@onready var level: Node3D = $Level


func _ready() -> void:
	Engine.physics_ticks_per_second = 132  # The game's own rate keeps bridges tight.
	level.checkpoint_reached.connect(_on_checkpoint_reached)
	level.transformer_reached.connect(func(kind: String, _ball: Node) -> void: _new_ball.call_deferred(kind, ball.position))
	level.extra_life_reached.connect(func(extra: Node, _ball: Node) -> void: extra.queue_free())
	level.extra_point_reached.connect(func(extra: Node, _ball: Node) -> void: extra.queue_free())
	level.fell.connect(func(_ball: Node) -> void: _start.call_deferred(level.sector, ball.kind))
	level.finish_reached.connect(_on_finish_reached)
	_start(1, level.start_ball)


func _physics_process(_delta: float) -> void:
	var keys := Input.get_vector("ui_right", "ui_left", "ui_down", "ui_up")
	ball.steering = Vector3.ZERO if has_finished else _view * Vector3(keys.x, 0, keys.y)
	$Camera.look_at_from_position(ball.position + _view * CAMERA_OFFSET, ball.position)


func _start(sector: int, kind: String) -> void:
	level.sector = sector
	var point: Node3D = level.reset_point(sector)
	_view = point.global_basis.orthonormalized()
	_new_ball(kind, point.global_position)


func _new_ball(kind: String, place: Vector3) -> void:
	if ball:
		ball.queue_free()
	ball = level.balls[kind].instantiate()
	ball.position = place
	add_child(ball)


func _on_checkpoint_reached(sector: int, _ball: Node) -> void:
	if sector > level.sector:
		level.sector = sector
		$Message.text = "You have reached sector %d." % sector


func _on_finish_reached(_ball: Node) -> void:
	has_finished = true
	$Message.text = "You have reached the finish."
