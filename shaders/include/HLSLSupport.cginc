// What a Unity compute shader may take for granted. It is read before each .compute file.
#pragma once

#define UNITY_VERSION 202230
#define UNITY_COMPILER_HLSL 1
#define SHADER_API_D3D11 1
#define SHADER_STAGE_COMPUTE 1
#define SHADER_TARGET 50

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

#define fixed float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
