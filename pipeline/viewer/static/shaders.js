// The games multiply and blend in gamma space, so these shaders never leave it.

export const surfaceVertex = /* glsl */ `
  #include <skinning_pars_vertex>
  attribute vec4 color;
  uniform float time;
  uniform vec4 colour;
  uniform vec3 emissive;
  uniform vec3 toSun;
  uniform vec4 sunlight; // a is the ambient light.
  uniform vec2 scroll;
  uniform vec4 waveAmplitude; // w is the frequency.
  uniform vec4 waveGradient; // w is the phase.
  varying vec2 vUv;
  varying vec4 vColour;
  varying vec3 vNormal;
  varying vec3 vFromEye;

  vec3 toGamma(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, linear * 12.92, step(linear, vec3(0.0031308)));
  }

  void main() {
    float swing = sin(6.2831853 * fract(waveAmplitude.w * time) + dot(waveGradient.xyz, position) + waveGradient.w);
    vec3 transformed = position + waveAmplitude.xyz * swing;
    #include <skinbase_vertex>
    #include <skinning_vertex>
    vec4 local = vec4(transformed, 1.0);
    vFromEye = (modelMatrix * local).xyz - cameraPosition;
    vNormal = normalize(normalMatrix * normal * mat3(viewMatrix));
    vColour = vec4(toGamma(color.rgb), color.a) * colour;
    vUv = uv + fract(scroll * time);
    #ifdef LIT
      vec3 light = sunlight.a + sunlight.rgb * max(dot(vNormal, toSun), 0.0);
      vColour.rgb = min(vColour.rgb * light + emissive, 1.0);
    #endif
    #ifdef SPHERE_MAPPED
      vec3 toEye = normalize(-vFromEye);
      vec3 right = normalize(cross(vec3(0.0, 1.0, 0.0), toEye) + vec3(1e-9, 0.0, 0.0));
      vUv = vec2(dot(vNormal, right), -dot(vNormal, cross(toEye, right))) / 2.0 + 0.5;
    #endif
    gl_Position = projectionMatrix * modelViewMatrix * local;
  }
`;

export const surfaceFragment = /* glsl */ `
  uniform sampler2D map;
  uniform float cutoff;
  uniform float strength;
  varying vec2 vUv;
  varying vec4 vColour;
  varying vec3 vNormal;
  varying vec3 vFromEye;
  #ifdef MIRROR
    uniform samplerCube probe;
    uniform vec4 tint; // a is the amount.
  #endif

  void main() {
    vec4 source = texture2D(map, vUv) * clamp(vColour, 0.0, 1.0) * strength;
    if (source.a < cutoff) discard;
    #ifdef MIRROR
      vec3 seen = textureCube(probe, reflect(normalize(vFromEye), normalize(vNormal))).rgb;
      source.rgb = mix(source.rgb, tint.rgb * seen, tint.a);
    #endif
    #ifndef BLENDED
      source.a = 1.0;
    #endif
    gl_FragColor = source;
  }
`;

// A sheet across the screen. A cube would be clipped wrongly where a corner lies exactly beside the eye.
export const skyVertex = /* glsl */ `
  varying vec3 vDirection;
  void main() {
    vDirection = vec3(position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]), -1.0) * mat3(viewMatrix);
    gl_Position = vec4(position.xy, 1.0, 1.0);
  }
`;

export const skyFragment = /* glsl */ `
  uniform samplerCube sky;
  varying vec3 vDirection;
  void main() {
    gl_FragColor = vec4(textureCube(sky, vDirection).rgb, 1.0);
  }
`;
