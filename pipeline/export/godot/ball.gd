extends RigidBody3D
## A ball that the player steers. It makes the sounds of rolling and hitting by itself.

const Mechanism := preload("mechanism.gd")
## A sound is at its full volume at this many metres a second.
const LOUDEST_SPEED := 10.0
const SOFTEST_HIT := 1.0

## The ball is pushed this way, as the game pushes it while an arrow key is held.
var steering := Vector3.ZERO

## The kind is "wood", "stone" or "paper".
@export_storage var kind: String
@export_storage var push: float
## The sounds by surface.
@export_storage var roll_sounds: Dictionary
@export_storage var hit_sounds: Dictionary

var _last_velocity := Vector3.ZERO


func _ready() -> void:
	Mechanism.prepare(self)
	body_entered.connect(_on_body_entered)


func _physics_process(_delta: float) -> void:
	if steering:
		apply_central_force(steering * push)
	_last_velocity = linear_velocity
	var sounds := get_colliding_bodies().map(_sound_of.bind(roll_sounds, "roll_surface")).filter(is_instance_valid)
	$Rolling.volume_linear = minf(linear_velocity.length() / LOUDEST_SPEED, 1.0) if sounds else 0.0
	$Rolling.pitch_scale = 0.5 + 0.2 * linear_velocity.length() / LOUDEST_SPEED
	if sounds and $Rolling.volume_linear > 0.01 and not ($Rolling.playing and $Rolling.stream in sounds):
		$Rolling.stream = sounds[0]
		$Rolling.play()


func _on_body_entered(body: Node) -> void:
	var change := (linear_velocity - _last_velocity).length()
	var sound := _sound_of(body, hit_sounds, "hit_surface")
	if sound and change > SOFTEST_HIT:
		$Hit.stream = sound
		$Hit.volume_linear = minf(change / LOUDEST_SPEED, 1.0)
		$Hit.play()


func _sound_of(body: Node, sounds: Dictionary, surface: String) -> AudioStream:
	var extras: Dictionary = body.get_meta("extras", {})
	return sounds.get(extras.get("floor", extras.get("body", {})).get(surface))
