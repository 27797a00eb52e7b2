# Every field of Unity 2019.4's ParticleSystem, in its order. particles.py lays its own values over these.
# A number in brackets is a constant curve, and `white` is a constant gradient.
serializedVersion: 6
lengthInSec: 1
simulationSpeed: 1
stopAction: 0
cullingMode: 3  # Always simulate, so that a system which comes into sight is not late.
ringBufferMode: 0
ringBufferLoopRange: "{x: 0, y: 1}"
looping: 0
prewarm: 0
playOnAwake: 1
useUnscaledTime: 0
autoRandomSeed: 1
useRigidbodyForVelocity: 1
startDelay: [0]
moveWithTransform: 1  # The world's space.
moveWithCustomTransform: &none "{fileID: 0}"
scalingMode: 0  # The scale of the whole hierarchy.
randomSeed: 0
InitialModule: {serializedVersion: 3, enabled: 1, startLifetime: [1], startSpeed: [0], startColor: white, startSize: [1],
  startSizeY: [1], startSizeZ: [1], startRotationX: [0], startRotationY: [0], startRotation: [0],
  randomizeRotationDirection: 0, maxNumParticles: 0, size3D: 0, rotation3D: 0, gravityModifier: [0]}
# Type 6 with placement 0 starts each particle at a vertex of a mesh, along its normal.
ShapeModule: {serializedVersion: 6, enabled: 1, type: 6, angle: 25, length: 5, boxThickness: &zero "{x: 0, y: 0, z: 0}",
  radiusThickness: 1, donutRadius: 0.2, m_Position: *zero, m_Rotation: *zero, m_Scale: "{x: 1, y: 1, z: 1}",
  placementMode: 0, m_MeshMaterialIndex: 0, m_MeshNormalOffset: 0, m_MeshSpawn: {mode: 0, spread: 0, speed: [1]},
  m_Mesh: *none, m_MeshRenderer: *none, m_SkinnedMeshRenderer: *none, m_Sprite: *none, m_SpriteRenderer: *none,
  m_UseMeshMaterialIndex: 0, m_UseMeshColors: 0, alignToDirection: 0, m_Texture: *none, m_TextureClipChannel: 3,
  m_TextureClipThreshold: 0, m_TextureUVChannel: 0, m_TextureColorAffectsParticles: 1, m_TextureAlphaAffectsParticles: 1,
  m_TextureBilinearFiltering: 0, randomDirectionAmount: 0, sphericalDirectionAmount: 0, randomPositionAmount: 0,
  radius: {value: 1, mode: 0, spread: 0, speed: [1]}, arc: {value: 360, mode: 0, spread: 0, speed: [1]}}
EmissionModule: {enabled: 1, serializedVersion: 4, rateOverTime: [0], rateOverDistance: [0], m_BurstCount: 0, m_Bursts: "[]"}
SizeModule: {enabled: 0, curve: [1], y: [1], z: [1], separateAxes: 0}
RotationModule: {enabled: 0, x: [0], y: [0], curve: [0], separateAxes: 0}
ColorModule: {enabled: 0, gradient: white}
UVModule: {serializedVersion: 2, enabled: 0, mode: 0, timeMode: 0, fps: 30, frameOverTime: [0], startFrame: [0],
  speedRange: &unit "{x: 0, y: 1}", tilesX: 1, tilesY: 1, animationType: 0, rowIndex: 0, cycles: 1, uvChannelMask: -1,
  rowMode: 1, sprites: [{sprite: *none}], flipU: 0, flipV: 0}
VelocityModule: {enabled: 0, x: [0], y: [0], z: [0], orbitalX: [0], orbitalY: [0], orbitalZ: [0], orbitalOffsetX: [0],
  orbitalOffsetY: [0], orbitalOffsetZ: [0], radial: [0], speedModifier: [1], inWorldSpace: 0}
InheritVelocityModule: {enabled: 0, m_Mode: 0, m_Curve: [0]}
ForceModule: {enabled: 0, x: [0], y: [0], z: [0], inWorldSpace: 0, randomizePerFrame: 0}
ExternalForcesModule: {serializedVersion: 2, enabled: 0, multiplierCurve: [1], influenceFilter: 0,
  influenceMask: &all {serializedVersion: 2, m_Bits: "4294967295"}, influenceList: "[]"}
ClampVelocityModule: {enabled: 0, x: [1], y: [1], z: [1], magnitude: [1], separateAxis: 0, inWorldSpace: 0,
  multiplyDragByParticleSize: 1, multiplyDragByParticleVelocity: 1, dampen: 0, drag: [0]}
NoiseModule: {enabled: 0, strength: [1], strengthY: [1], strengthZ: [1], separateAxes: 0, frequency: 0.5, damping: 1,
  octaves: 1, octaveMultiplier: 0.5, octaveScale: 2, quality: 2, scrollSpeed: [0], remap: [1], remapY: [1], remapZ: [1],
  remapEnabled: 0, positionAmount: [1], rotationAmount: [0], sizeAmount: [0]}
SizeBySpeedModule: {enabled: 0, curve: [1], y: [1], z: [1], range: *unit, separateAxes: 0}
RotationBySpeedModule: {enabled: 0, x: [0], y: [0], curve: [0], separateAxes: 0, range: *unit}
ColorBySpeedModule: {enabled: 0, gradient: white, range: *unit}
CollisionModule: {enabled: 0, serializedVersion: 3, type: 0, collisionMode: 0, colliderForce: 0,
  multiplyColliderForceByParticleSize: 0, multiplyColliderForceByParticleSpeed: 0, multiplyColliderForceByCollisionAngle: 1,
  plane0: *none, plane1: *none, plane2: *none, plane3: *none, plane4: *none, plane5: *none, m_Dampen: [0], m_Bounce: [1],
  m_EnergyLossOnCollision: [0], minKillSpeed: 0, maxKillSpeed: 10000, radiusScale: 1, collidesWith: *all,
  maxCollisionShapes: 256, quality: 0, voxelSize: 0.5, collisionMessages: 0, collidesWithDynamic: 1, interiorCollisions: 0}
TriggerModule: {enabled: 0, collisionShape0: *none, collisionShape1: *none, collisionShape2: *none, collisionShape3: *none,
  collisionShape4: *none, collisionShape5: *none, inside: 1, outside: 0, enter: 0, exit: 0, radiusScale: 1}
SubModule: {serializedVersion: 2, enabled: 0,
  subEmitters: [{serializedVersion: 3, emitter: *none, type: 0, properties: 0, emitProbability: 1}]}
LightsModule: {enabled: 0, ratio: 0, light: *none, randomDistribution: 1, color: 1, range: 1, intensity: 1,
  rangeCurve: [1], intensityCurve: [1], maxLights: 20}
TrailModule: {enabled: 0, mode: 0, ratio: 1, lifetime: [1], minVertexDistance: 0.2, textureMode: 0, ribbonCount: 1,
  shadowBias: 0.5, worldSpace: 0, dieWithParticles: 1, sizeAffectsWidth: 1, sizeAffectsLifetime: 0, inheritParticleColor: 1,
  generateLightingData: 0, splitSubEmitterRibbons: 0, attachRibbonsToTransform: 0, colorOverLifetime: white,
  widthOverTrail: [1], colorOverTrail: white}
CustomDataModule: {enabled: 0,
  mode0: 0, vectorComponentCount0: 4, color0: white, colorLabel0: Color, vector0_0: [0], vectorLabel0_0: X,
  vector0_1: [0], vectorLabel0_1: Y, vector0_2: [0], vectorLabel0_2: Z, vector0_3: [0], vectorLabel0_3: W,
  mode1: 0, vectorComponentCount1: 4, color1: white, colorLabel1: Color, vector1_0: [0], vectorLabel1_0: X,
  vector1_1: [0], vectorLabel1_1: Y, vector1_2: [0], vectorLabel1_2: Z, vector1_3: [0], vectorLabel1_3: W}
