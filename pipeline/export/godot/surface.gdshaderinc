// Draws any surface. Each .gdshader beside this file has the #defines of one variant, and includes it.
// The games multiply and blend in gamma space, so colours stay there until they are handed to Godot.

#ifdef TWO_SIDED
render_mode cull_disabled;
#endif
#if defined(LIT) && !defined(BLENDED)
#define TAKES_LIGHT
render_mode ambient_light_disabled, specular_disabled;
#else
render_mode unshaded;
#endif

#ifndef CLAMPED
uniform sampler2D map : hint_default_white, filter_linear_mipmap, repeat_enable;
#else
uniform sampler2D map : hint_default_white, filter_linear_mipmap, repeat_disable;
#endif
uniform float seconds = -1.0; // Until a script sets this, the engine's own time serves.
uniform vec4 colour = vec4(1.0);
uniform vec3 emissive;
uniform vec2 scroll;
uniform float cutoff;
uniform float strength = 1.0;
uniform vec4 wave_amplitude; // w is the frequency.
uniform vec4 wave_gradient; // w is the phase.

#ifdef FLIP_BOOK
uniform vec4 flip_book; // Columns, rows, cells, and cells in a second.
uniform float margin;
#endif

#ifdef MIRROR
uniform sampler2D probe : filter_linear_mipmap, repeat_enable;
uniform vec4 tint; // a is the amount.
#endif

#ifdef BLENDED
render_mode blend_premul_alpha;
#ifdef DEPTH_WRITE
render_mode depth_draw_always;
#endif
uniform sampler2D screen : hint_screen_texture, filter_nearest;
// A factor is x + y * the source's colour + z * the source's alpha + w * the destination's colour.
uniform vec4 source_factor;
uniform vec4 destination_factor;
#endif

uniform vec3 to_sun;
uniform vec4 sunlight; // a is the ambient light.

varying vec4 paint;
#ifdef TAKES_LIGHT
varying vec3 texel;
#endif

vec3 to_linear(vec3 c) {
	return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
}

vec3 to_gamma(vec3 c) {
	return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, step(c, vec3(0.0031308)));
}

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer blends sRGB colours. It takes each through linear and back by two rough curves, which lose the
// darkest shades. Newton's method finds the colour that comes out as c.
vec3 for_output(vec3 c) {
	vec3 wanted = pow((c + 0.055) / 1.055, vec3(2.4));
	vec3 x = c + 0.02;
	for (int i = 0; i < 2; i++) {
		x -= (x * (x * (x * 0.305306 + 0.682171) + 0.012523) - wanted) / (x * (x * 0.915918 + 1.364342) + 0.012523);
	}
	return x * step(0.001, c);
}
#define TO_SCREEN(c) (c)
#define FROM_SCREEN(c) (c)
#else
#define for_output(c) (c)
#define TO_SCREEN(c) to_linear(c)
#define FROM_SCREEN(c) to_gamma(c)
#endif

vec3 lit(vec3 base, float facing) {
	return min(base * (sunlight.a + sunlight.rgb * max(facing, 0.0)) + emissive, 1.0);
}

vec3 factor(vec4 weights, vec4 source, vec3 destination) {
	return weights.x + weights.y * source.rgb + weights.z * source.a + weights.w * destination;
}

float least(vec3 v) {
	return min(v.x, min(v.y, v.z));
}

vec3 unit_or(vec3 direction, vec3 otherwise) {
	return dot(direction, direction) > 1e-20 ? normalize(direction) : otherwise;
}

// A billboard turns its own +Y to the eye, or stands parallel to the screen. A particle is a square in its own XY.
mat4 placed(mat4 model, mat4 camera, float turn) {
	mat3 axes = mat3(model);
	vec3 origin = model[3].xyz;
#if defined(FACES_FREE) || defined(FACES_UPRIGHT)
	vec3 y = camera[3].xyz - origin;
#ifdef FACES_UPRIGHT
	y.y = 0.0;
#endif
	y = unit_or(y, vec3(0.0, 0.0, 1.0));
	vec3 x = unit_or(cross(vec3(0.0, 1.0, 0.0), y), vec3(1.0, 0.0, 0.0));
	axes = mat3(x * length(axes[0]), y * length(axes[1]), cross(x, y) * length(axes[2]));
#elif defined(FACES_SCREEN)
	axes = mat3(camera[0].xyz * length(axes[0]), camera[2].xyz * length(axes[1]), -camera[1].xyz * length(axes[2]));
#elif defined(PARTICLES)
	axes = mat3(camera) * mat3(vec3(cos(turn), sin(turn), 0.0), vec3(-sin(turn), cos(turn), 0.0), vec3(0.0, 0.0, 1.0)) * length(axes[0]);
#endif
#ifdef AT_CAMERA
	origin = camera[3].xyz;
#endif
	return mat4(vec4(axes[0], 0.0), vec4(axes[1], 0.0), vec4(axes[2], 0.0), vec4(origin, 1.0));
}

float now(float engine_time) {
	return seconds < 0.0 ? engine_time : seconds;
}

#ifdef FLIP_BOOK
// The UVs wrap inside their cell, so they may tile.
vec4 in_flip_book(vec2 uv, vec2 across, vec2 down, float time) {
	float cell = floor(mod(floor(time * flip_book.w) + 0.5, flip_book.z));
	float row = floor((cell + 0.5) / flip_book.x);
	vec2 size = 1.0 / (flip_book.xy * (1.0 + 2.0 * margin));
	// A mipmap whose texels are much wider than the margin would show the next cell.
	float limit = min(2.0 * margin / max(max(length(across), length(down)), 1e-6), 1.0);
	vec2 start = vec2(cell - row * flip_book.x, row) / flip_book.xy;
	return textureGrad(map, start + (fract(uv) + margin) * size, across * size * limit, down * size * limit);
}
#endif

void vertex() {
	float angle = TAU * fract(wave_amplitude.w * now(TIME)) + dot(wave_gradient.xyz, VERTEX) + wave_gradient.w;
	VERTEX += wave_amplitude.xyz * sin(angle);
	UV += fract(scroll * now(TIME));
	paint = COLOR * colour;
#if defined(FACES_FREE) || defined(FACES_UPRIGHT) || defined(FACES_SCREEN) || defined(PARTICLES) || defined(AT_CAMERA)
	mat4 model = placed(MODEL_MATRIX, INV_VIEW_MATRIX, INSTANCE_CUSTOM.x);
	MODELVIEW_MATRIX = VIEW_MATRIX * model;
	MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
	vec3 normal = normalize(mat3(model) * NORMAL);
#else
	vec3 normal = normalize(MODEL_NORMAL_MATRIX * NORMAL);
#endif
#if defined(LIT) && defined(BLENDED)
	paint.rgb = lit(paint.rgb, dot(normal, to_sun));
#endif
#ifdef SPHERE_MAPPED
	vec3 to_eye = normalize(CAMERA_POSITION_WORLD - (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz);
	vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), to_eye) + vec3(1e-9, 0.0, 0.0));
	UV = vec2(dot(normal, right), -dot(normal, cross(to_eye, right))) / 2.0 + 0.5;
#endif
#ifdef BLENDED
	// A little nearer to the eye, since shadows lie in the floor that they darken.
	POSITION = PROJECTION_MATRIX * vec4((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.9999, 1.0);
#endif
}

void fragment() {
#if defined(FLIP_BOOK)
	vec4 sampled = in_flip_book(UV, dFdx(UV), dFdy(UV), now(TIME)) * strength;
#elif defined(MIRRORED)
	vec4 sampled = texture(map, 1.0 - abs(mod(UV, 2.0) - 1.0)) * strength;
#else
	vec4 sampled = texture(map, UV) * strength;
#endif
	vec4 source = sampled * clamp(paint, 0.0, 1.0);
#ifdef MASKED
	if (source.a < cutoff) {
		discard;
	}
#endif
#ifdef TAKES_LIGHT
	texel = sampled.rgb;
	source.rgb = texel * lit(paint.rgb, 0.0);
#endif
#ifdef MIRROR
	// The mipmap follows from the ray, since the panorama's own coordinates jump at its seam.
	vec3 ray = normalize(mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL));
	float texels = max(length(dFdx(ray)), length(dFdy(ray))) * float(textureSize(probe, 0).y) / PI;
	vec3 seen = textureLod(probe, vec2(atan(ray.z, ray.x) / TAU + 0.5, acos(ray.y) / PI), log2(max(texels, 1.0))).rgb;
	source.rgb = mix(source.rgb, tint.rgb * seen, tint.a);
#ifdef TAKES_LIGHT
	texel *= 1.0 - tint.a;
#endif
#endif

#ifdef BLENDED
	// Godot has no blend factors, so the blend is worked out here, against its copy of the opaque scene.
	// It is handed over as a colour to add and a share to keep, so that layers of blended faces build up.
	vec3 behind = max(texture(screen, SCREEN_UV).rgb, 1e-5);
	vec3 destination = FROM_SCREEN(behind);
	vec3 kept = factor(destination_factor, source, destination);
	vec3 blended = source.rgb * factor(source_factor, source, destination) + destination * kept;
	blended = TO_SCREEN(clamp(blended, 0.0, 1.0));
	float share = clamp(min(least(kept + source_factor.w * source.rgb), least(blended / behind)), 0.0, 1.0);
	ALBEDO = for_output(max(blended - behind * share, 0.0));
	ALPHA = 1.0 - share;
#elif defined(TAKES_LIGHT)
	ALBEDO = vec3(1.0);
	EMISSION = for_output(TO_SCREEN(source.rgb));
#else
	ALBEDO = for_output(TO_SCREEN(source.rgb));
#endif
}

#ifdef TAKES_LIGHT
// Each light adds what the game's sun would add from its direction.
void light() {
	vec3 added = to_linear(texel * lit(paint.rgb, dot(NORMAL, LIGHT))) - to_linear(texel * lit(paint.rgb, 0.0));
	DIFFUSE_LIGHT += added * ATTENUATION * LIGHT_COLOR / PI;
}
#endif
