// Draws any surface of a level. The games multiply and blend in gamma space, and so does this, as far as it can.
Shader "Meteor Pipeline/Surface"
{
    // Tints are vectors, since a Linear project would convert colours.
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Tint ("Tint", Vector) = (1, 1, 1, 1)
        _Strength ("Strength", Range(0, 1)) = 1
        _ShadowDarkness ("Darkness of the shadows that fall on it", Range(0, 1)) = 0.5
        _Cutoff ("Alpha cutoff", Range(0, 1)) = 0
        [Enum(Off, 0, On, 1)] _Lit ("Lit", Float) = 0
        _Emission ("Emission, if lit", Vector) = (0, 0, 0, 0)
        _SunDirection ("Direction to the sun, if lit", Vector) = (0, 1, 0, 0)
        _SunLight ("Sunlight (r, g, b) and ambient light, if lit", Vector) = (0, 0, 0, 1)
        [Enum(Off, 0, On, 1)] _SphereMapped ("Sphere mapped", Float) = 0

        _Scroll ("Scroll (u, v per second)", Vector) = (0, 0, 0, 0)
        _FlipBook ("Flip-book (columns, rows, cells, cells per second)", Vector) = (1, 1, 1, 0)
        _Margin ("Margin of each cell", Float) = 0
        _WaveAmplitude ("Wave (amplitude x, y, z, frequency)", Vector) = (0, 0, 0, 0)
        _WaveGradient ("Wave (gradient x, y, z, phase)", Vector) = (0, 0, 0, 0)
        [Enum(Off, 0, Free, 1, Upright, 2, Screen, 3)] _Billboard ("Billboard", Float) = 0
        [Enum(Off, 0, On, 1)] _FollowsCamera ("Follows the camera", Float) = 0

        [NoScaleOffset] _Cubemap ("Cubemap", Cube) = "" {}
        _ReflectionTint ("Reflection tint", Vector) = (1, 1, 1, 1)
        _ReflectionAmount ("Reflection amount", Range(0, 1)) = 0
        [Enum(Off, 0, On, 1)] _Sky ("Shows the cubemap as the sky", Float) = 0

        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Source factor", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Destination factor", Float) = 0
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlendAlpha ("Source factor of alpha", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlendAlpha ("Destination factor of alpha", Float) = 0
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [Enum(Off, 0, On, 1)] _ZWrite ("Depth write", Float) = 1
        _OffsetFactor ("Depth offset factor", Float) = 0
        _OffsetUnits ("Depth offset units", Float) = 0
        [HideInInspector] _Color ("Unity's own shader for depth and normals reads this", Vector) = (1, 1, 1, 1)
    }
    CGINCLUDE
    #define HAS_PIVOT 1
    #define HAS_CUTOFF 1
    #define HAS_CUBEMAP 1

    #include "UnityCG.cginc"
    #ifdef SHADOWS_SCREEN
    #include "AutoLight.cginc"
    #endif

    sampler2D _MainTex;
    #if HAS_CUBEMAP
    samplerCUBE _Cubemap;
    #endif

    // The SRP Batcher needs all of a material's numbers in this buffer.
    CBUFFER_START(UnityPerMaterial)
    float4 _MainTex_ST, _Tint, _Emission, _Scroll, _FlipBook, _WaveAmplitude, _WaveGradient, _ReflectionTint;
    float4 _SunDirection, _SunLight;
    float _Strength, _Cutoff, _Lit, _SphereMapped, _Margin, _Billboard, _FollowsCamera, _ReflectionAmount, _Sky;
    float _SrcBlend, _DstBlend, _DstBlendAlpha, _ShadowDarkness;
    CBUFFER_END

    // Unity's macros need the names v, vertex and pos.
    struct Corner
    {
        float4 vertex : POSITION;
        float3 normal : NORMAL;
        float4 colour : COLOR;
        float2 uv : TEXCOORD0;
        UNITY_VERTEX_INPUT_INSTANCE_ID
    };

    struct Pixel
    {
        float4 pos : SV_POSITION;
        float4 colour : TEXCOORD0;
        float2 uv : TEXCOORD1;
        float3 normal : TEXCOORD2;
        float3 fromEye : TEXCOORD3;
        UNITY_FOG_COORDS(4)
    #ifdef SHADOWS_SCREEN
        SHADOW_COORDS(5)
    #endif
    };

    struct Shadow
    {
        V2F_SHADOW_CASTER;
        float3 uvAndAlpha : TEXCOORD1;
    };

    float3 UnitOr(float3 direction, float3 otherwise)
    {
        float squared = dot(direction, direction);
        return squared > 1e-20 ? direction * rsqrt(max(squared, 1e-20)) : otherwise;
    }

    float3 TurnedToWorld(float3 direction)
    {
        return mul(unity_ObjectToWorld, float4(direction, 0)).xyz;
    }

    float3 TurnedToObject(float3 direction)
    {
        return mul(unity_WorldToObject, float4(direction, 0)).xyz;
    }

    // A billboard turns its own +Y to the eye, or stands parallel to the screen.
    float3 TurnedToEye(float3 direction, float3 toEye)
    {
        float3 y = UnitOr(toEye * float3(1, _Billboard < 1.5 ? 1 : 0, 1), float3(0, 0, -1));
        float3 x = UnitOr(cross(y, float3(0, 1, 0)), float3(1, 0, 0));
        if (_Billboard > 2.5)
        {
            x = UNITY_MATRIX_V[0].xyz;
            y = UNITY_MATRIX_V[2].xyz;
        }
        return x * direction.x + y * direction.y + cross(x, y) * direction.z;
    }

    float3 ObjectScale()
    {
        return float3(
            length(TurnedToWorld(float3(1, 0, 0))),
            length(TurnedToWorld(float3(0, 1, 0))),
            length(TurnedToWorld(float3(0, 0, 1))));
    }

    float2 SphereMap(float3 normal, float3 fromEye)
    {
        float3 toEye = UnitOr(-fromEye, float3(0, 1, 0));
        float3 right = UnitOr(cross(toEye, float3(0, 1, 0)), float3(1, 0, 0));
        return float2(dot(normal, right), dot(normal, cross(right, toEye))) * 0.5 + 0.5;
    }

    float3 RayThrough(float2 screen)
    {
        float3 forward = UNITY_MATRIX_VP[3].xyz;
        float3 ray = cross(UNITY_MATRIX_VP[0].xyz - screen.x * forward, UNITY_MATRIX_VP[1].xyz - screen.y * forward);
        return dot(ray, forward) < 0 ? -ray : ray;
    }

    // Waves, turns and carries a corner. It stays in its object's space.
    Corner Moved(Corner v)
    {
    #if HAS_PIVOT
        float phase = dot(_WaveGradient.xyz, v.vertex.xyz) + _WaveGradient.w;
        v.vertex.xyz += _WaveAmplitude.xyz * sin(6.2831853 * frac(_WaveAmplitude.w * _Time.y) + phase);

        float3 toEye = _WorldSpaceCameraPos.xyz - mul(unity_ObjectToWorld, float4(0, 0, 0, 1)).xyz;
        if (_Billboard > 0.5)
        {
            v.vertex.xyz = TurnedToObject(TurnedToEye(v.vertex.xyz * ObjectScale(), toEye));
            v.normal = mul(float4(TurnedToEye(v.normal, toEye), 0), unity_ObjectToWorld).xyz;
        }
        v.vertex.xyz += TurnedToObject(toEye) * _FollowsCamera;
    #endif
        return v;
    }

    float2 Scrolled(float2 uv)
    {
        return uv * _MainTex_ST.xy + _MainTex_ST.zw + frac(_Scroll.xy * _Time.y);
    }

    Pixel vert(Corner v)
    {
        UNITY_SETUP_INSTANCE_ID(v);
        v = Moved(v);
        float3 world = mul(unity_ObjectToWorld, float4(v.vertex.xyz, 1)).xyz;

        Pixel pixel;
        pixel.pos = mul(UNITY_MATRIX_VP, float4(world, 1));
        pixel.fromEye = world - _WorldSpaceCameraPos.xyz;
        pixel.normal = UnitOr(mul(float4(v.normal, 0), unity_WorldToObject).xyz, float3(0, 1, 0));
        pixel.colour = v.colour * _Tint;
        pixel.uv = _SphereMapped > 0.5 ? SphereMap(pixel.normal, pixel.fromEye) : Scrolled(v.uv);
        if (_Lit > 0.5)
        {
            float3 light = _SunLight.a + _SunLight.rgb * max(dot(pixel.normal, _SunDirection.xyz), 0);
            pixel.colour.rgb = min(pixel.colour.rgb * light + _Emission.rgb, 1);
        }
    #if HAS_PIVOT && HAS_CUBEMAP
        if (_Sky > 0.5)
        {
            // The sky lies across the screen, just before the far plane.
        #ifdef UNITY_REVERSED_Z
            pixel.pos = float4(v.vertex.xy, 0.0000001, 1);
        #else
            pixel.pos = float4(v.vertex.xy, 0.999999, 1);
        #endif
            pixel.fromEye = RayThrough(v.vertex.xy);
        }
    #endif
        UNITY_TRANSFER_FOG(pixel, pixel.pos);
    #ifdef SHADOWS_SCREEN
        TRANSFER_SHADOW(pixel)
    #endif
        return pixel;
    }

    float3 Decoded(float3 c)
    {
        return lerp(pow(max(c + 0.055, 0.000001) / 1.055, 2.4), c / 12.92, step(c, 0.04045));
    }

    // A Linear project decodes each texel as it is read. This undoes that.
    float3 AsStored(float3 c)
    {
    #ifdef UNITY_COLORSPACE_GAMMA
        return c;
    #else
        return lerp(1.055 * pow(max(c, 0.000001), 1 / 2.4) - 0.055, c * 12.92, step(c, 0.0031308));
    #endif
    }

    // A Linear project also blends in linear light. This gives the colour that then comes nearest to the game.
    float4 ForBlending(float4 c)
    {
    #ifdef UNITY_COLORSPACE_GAMMA
        return c;
    #else
        float4 result = float4(Decoded(c.rgb), c.a);
        if (_SrcBlend == 0 && _DstBlend == 6) // Zero, OneMinusSrcColor
            result.rgb = 1 - Decoded(1 - c.rgb);
        if (_SrcBlend == 5 && _DstBlend == 1) // SrcAlpha, One
            result = float4(Decoded(c.rgb * c.a), 1);
        if (_SrcBlend == 3 && _DstBlend == 1) // SrcColor, One
            result.rgb = sqrt(Decoded(c.rgb * c.rgb));
        return result;
    #endif
    }

    // The UVs of a flip-book wrap inside its cell, so they may tile.
    float4 Texel(float2 uv)
    {
        float2 across = ddx(uv), down = ddy(uv);
        if (_FlipBook.z > 1.5)
        {
            float cell = floor(fmod(floor(_Time.y * _FlipBook.w) + 0.5, _FlipBook.z));
            float row = floor((cell + 0.5) / _FlipBook.x);
            float2 start = float2(cell - row * _FlipBook.x, _FlipBook.y - 1 - row) / _FlipBook.xy;
            float2 size = 1 / (_FlipBook.xy * (1 + 2 * _Margin));
            uv = start + (frac(uv) + _Margin) * size;
            // A mipmap whose texels are much wider than the margin would show the next cell.
            float limit = min(2 * _Margin / max(max(length(across), length(down)), 0.000001), 1);
            across *= size * limit;
            down *= size * limit;
        }
        return tex2Dgrad(_MainTex, uv, across, down);
    }

    void CutOut(float2 uv, float alpha)
    {
    #if HAS_CUTOFF
        clip(Texel(uv).a * saturate(alpha) * _Strength - _Cutoff);
    #endif
    }

    // A blend fades in fog towards the colour that changes nothing: black for glows, and white for multiplying.
    float4 FogColour()
    {
        if (_DstBlend == 0 || _DstBlend == 10) // Zero, OneMinusSrcAlpha
            return _SrcBlend == 2 ? float4(1, 1, 1, 1) : unity_FogColor;
        return _SrcBlend != 1 && _DstBlend == 3 ? float4(1, 1, 1, 1) : float4(0, 0, 0, 0);
    }

    float4 frag(Pixel pixel) : SV_Target
    {
        float4 texel = Texel(pixel.uv);
        float4 c = float4(AsStored(texel.rgb), texel.a) * saturate(pixel.colour) * _Strength;
    #if HAS_CUBEMAP
        float3 ray = UnitOr(pixel.fromEye, float3(0, 0, 1));
        float3 reflected = reflect(ray, UnitOr(pixel.normal, float3(0, 1, 0)));
        float3 seen = AsStored(texCUBE(_Cubemap, _Sky > 0.5 ? ray : reflected).rgb);
        c.rgb = lerp(c.rgb, _ReflectionTint.rgb * seen, max(_ReflectionAmount, _Sky));
    #endif
    #if HAS_CUTOFF
        clip(c.a - _Cutoff);
    #endif
    #ifdef SHADOWS_SCREEN
        c.rgb *= lerp(1, SHADOW_ATTENUATION(pixel), _ShadowDarkness);
    #endif
        c = ForBlending(float4(saturate(c.rgb), _DstBlendAlpha > 0.5 || _DstBlend > 0.5 ? c.a : 1));
        if (_Sky + _FollowsCamera < 0.5)
        {
            UNITY_APPLY_FOG_COLOR(pixel.fogCoord, c, FogColour());
        }
        return c;
    }

    float4 depthFrag(Pixel pixel) : SV_Target
    {
        CutOut(pixel.uv, pixel.colour.a);
        return pixel.pos.zzzz;
    }

    float4 normalFrag(Pixel pixel) : SV_Target
    {
        CutOut(pixel.uv, pixel.colour.a);
        return float4(UnitOr(pixel.normal, float3(0, 1, 0)), 0);
    }

    Shadow shadowVert(Corner v)
    {
        UNITY_SETUP_INSTANCE_ID(v);
        v = Moved(v);
        Shadow shadow;
        shadow.uvAndAlpha = float3(Scrolled(v.uv), v.colour.a * _Tint.a);
        TRANSFER_SHADOW_CASTER_NORMALOFFSET(shadow)
        return shadow;
    }

    float4 shadowFrag(Shadow shadow) : SV_Target
    {
        CutOut(shadow.uvAndAlpha.xy, shadow.uvAndAlpha.z);
        SHADOW_CASTER_FRAGMENT(shadow)
    }
    ENDCG

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" "DisableBatching" = "True" "IgnoreProjector" = "True" }

        Pass
        {
            Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha] [_DstBlendAlpha]
            ZWrite [_ZWrite]
            Cull [_Cull]
            Offset [_OffsetFactor], [_OffsetUnits]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment depthFrag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "DepthNormalsOnly" }
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment normalFrag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex shadowVert
            #pragma fragment shadowFrag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            #pragma multi_compile_shadowcaster
            ENDCG
        }
    }

    // The Built-in pipeline uses this one.
    SubShader
    {
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" "IgnoreProjector" = "True" }

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha] [_DstBlendAlpha]
            ZWrite [_ZWrite]
            Cull [_Cull]
            Offset [_OffsetFactor], [_OffsetUnits]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight
            ENDCG
        }

        // This pass also fills the camera's depth texture.
        Pass
        {
            Tags { "LightMode" = "ShadowCaster" }
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex shadowVert
            #pragma fragment shadowFrag
            #pragma target 3.0
            #pragma enable_cbuffer
            #pragma multi_compile_instancing
            #pragma multi_compile_shadowcaster
            ENDCG
        }
    }
}
