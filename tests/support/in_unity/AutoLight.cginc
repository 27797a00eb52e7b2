// Stand-ins for Unity's shadows. All that has x below 0 is in shadow.

#define SHADOW_COORDS(number) float4 _ShadowCoord : TEXCOORD##number;
#define TRANSFER_SHADOW(output) output._ShadowCoord = mul(unity_ObjectToWorld, v.vertex) + output.pos * 0;
#define SHADOW_ATTENUATION(input) step(0, input._ShadowCoord.x)
