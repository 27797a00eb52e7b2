// Stand-ins for all that the shader may take from Unity. A macro uses the same names as Unity's own does.

float4x4 UNITY_MATRIX_VP, UNITY_MATRIX_V, unity_ObjectToWorld, unity_WorldToObject;
float4 _Time, unity_FogColor, unity_FogParams;
float3 _WorldSpaceCameraPos;

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

// Without these structs, glslang succeeds and its output is invalid.
struct Flat { Texture2D image; SamplerState filtering; };
struct Cube { TextureCube image; SamplerState filtering; };
#define sampler2D Flat
#define samplerCUBE Cube
float4 tex2Dgrad(Flat t, float2 uv, float2 x, float2 y) { return t.image.SampleGrad(t.filtering, uv, x, y); }
float4 texCUBE(Cube t, float3 ray) { return t.image.Sample(t.filtering, ray); }

#ifdef INSTANCING_ON
// A shader that takes a matrix before it has set up its instance gets zeros.
static float isSetUp = 0;
#define unity_ObjectToWorld (unity_ObjectToWorld * isSetUp)
#define unity_WorldToObject (unity_WorldToObject * isSetUp)
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;
#define UNITY_SETUP_INSTANCE_ID(input) isSetUp = input.instanceID + 1
#else
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#endif

#ifdef FOG_LINEAR
#define UNITY_FOG_COORDS(number) float fogCoord : TEXCOORD##number;
#define UNITY_TRANSFER_FOG(output, place) output.fogCoord = (place).w
#define UNITY_APPLY_FOG_COLOR(depth, c, fog) c.rgb = lerp((fog).rgb, c.rgb, saturate(depth * unity_FogParams.z + unity_FogParams.w))
#else
#define UNITY_FOG_COORDS(number)
#define UNITY_TRANSFER_FOG(output, place)
#define UNITY_APPLY_FOG_COLOR(depth, c, fog)
#endif

#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) output.pos = mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, v.vertex + float4(v.normal * 0, 0)));
#define SHADOW_CASTER_FRAGMENT(input) return float4(1, 1, 1, 1);
