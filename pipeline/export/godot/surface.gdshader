// What a material's extras describe. level.gd puts the #defines for each variant in front of this text.
// The games multiply and blend in gamma space, so colours stay there until they are handed to Godot.
shader_type spatial;

#ifdef TWO_SIDED
render_mode cull_disabled;
#endif
#if defined(LIT) && !defined(BLENDED)
#define TAKES_LIGHT
render_mode ambient_light_disabled, specular_disabled;
#else
render_mode unshaded;
#endif

#ifdef REPEATS
uniform sampler2D map : hint_default_white, filter_linear_mipmap, repeat_enable;
#else
uniform sampler2D map : hint_default_white, filter_linear_mipmap, repeat_disable;
#endif
uniform float seconds;
uniform vec4 colour = vec4(1.0);
uniform vec3 emissive;
uniform vec2 scroll;
uniform float cutoff;
uniform float strength = 1.0;
uniform vec4 wave_amplitude; // w is the frequency.
uniform vec4 wave_gradient; // w is the phase.

#ifdef MIRROR
uniform samplerCube probe : filter_linear_mipmap;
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

void vertex() {
	float angle = TAU * fract(wave_amplitude.w * seconds) + dot(wave_gradient.xyz, VERTEX) + wave_gradient.w;
	VERTEX += wave_amplitude.xyz * sin(angle);
	UV += fract(scroll * seconds);
	paint = vec4(to_gamma(CUSTOM0.rgb), CUSTOM0.a) * colour;
	vec3 normal = normalize(MODEL_NORMAL_MATRIX * NORMAL);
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
#ifdef MIRRORED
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
	vec3 seen = texture(probe, mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL)).rgb;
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
