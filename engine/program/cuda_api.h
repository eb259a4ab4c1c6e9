#pragma once

// The same declarations that programs are compiled against.
#define GPULAB_BOTH inline
#define __align__(bytes) __attribute__((aligned(bytes))) // NOLINT(bugprone-reserved-identifier)
#include <gpulab/vectors.h>

#include <gpulab/runtime_api.h>
