// Every CUDA file starts with this one, as under nvcc. Plain C++ files may include it for the runtime API.
#pragma once

// clang has __float128 only for the host, so the C and C++ libraries must not declare it. glibc 2.41 leaves it out
// only for this one compiler.
#if defined(__CUDA__) && __has_include(<bits/floatn.h>)
#undef __FLOAT128__
#undef __SIZEOF_FLOAT128__
#include <features.h>
#define __INTEL_LLVM_COMPILER 1
#define SYCL_LANGUAGE_VERSION 1
#include <bits/floatn.h>
#undef __INTEL_LLVM_COMPILER
#undef SYCL_LANGUAGE_VERSION
#endif

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("gpulab_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__
#else
#define __host__
#define __device__
#define __global__
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__ __align__

// Without debug information, a fault inside goes to the line that called it.
#define GPULAB_DEVICE __device__ __forceinline__ __attribute__((nodebug))
#define GPULAB_BOTH __host__ GPULAB_DEVICE

#include "gpulab/vectors.h"

#include "gpulab/runtime_api.h"
#include "gpulab/runtime_templates.h"

#ifdef __CUDA__
#include "gpulab/intrinsics.h"
#include "gpulab/maths.h"
#include "gpulab/warps_and_atomics.h"
#endif

// nvcc brings these too. They would take most of the time to compile a file that has only kernels.
#ifndef GPULAB_KERNELS_ONLY
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#else
#include <limits.h>
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_PI 3.14159265358979323846
#endif
