#!/usr/bin/env python3
"""Times the CUDA lessons' kernels as gpulab compiles them, beside `nvcc -O3`.

Needs an NVIDIA GPU and nvcc. Exits with 1 if a result is wrong, or a kernel is over 10% slower.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from gpu_goals import ROOT, output_of

GOAL = 1.1


def times_of(*command: object) -> dict[str, float]:
    return {name: float(ms) for name, ms in map(str.split, output_of(*command).splitlines())}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab")
    gpulab, source = parser.parse_args().gpulab, ROOT / "bench/cuda_kernels.cu"
    with tempfile.TemporaryDirectory() as folder:
        for pattern in ("cuda-*/*.cu*", "cuda-*/solution/*"):
            for file in (ROOT / "lessons").glob(pattern):
                shutil.copy(file, folder)
        output_of("nvcc", "-O3", "-arch=native", "-I", folder, source, "-o", f"{folder}/peer")
        theirs, ours = times_of(f"{folder}/peer"), times_of(gpulab, "exec", "-I", folder, source)
    print("| Kernel | gpulab, ms | nvcc, ms | Ratio |\n| --- | --- | --- | --- |")
    for name, ms in ours.items():
        print(f"| `{name}` | {ms:.4f} | {theirs[name]:.4f} | {ms / theirs[name]:.2f} |")
    return int(any(ms > GOAL * theirs[name] for name, ms in ours.items()))


if __name__ == "__main__":
    sys.exit(main())
