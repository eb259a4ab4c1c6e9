#!/usr/bin/env python3
"""Measures the virtual GPU against llvmpipe on the same cores, its scaling, and its memory.

Usage: bench/virtual_goals.py [--program build/gpulab] [--rounds N] [LESSON...]
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# Below this a pass is mostly launch cost, which says nothing about scaling.
SCALING_FLOOR_MS = 0.5


def kernel_passes(passes: list[dict[str, Any]]) -> Iterator[str]:
    """The names of the GLSL and HLSL compute passes and graphs."""
    for each in passes:
        file = each.get("compute") or each.get("graph")
        if "passes" in each:
            yield from kernel_passes(each["passes"])
        elif file and not file.endswith(".cl"):
            yield each.get("name", Path(file).stem)


def times(program: str, lesson: Path, device: str, cores: set[int]) -> dict[str, float]:
    """Leaves out the passes that went to the virtual GPU by themselves."""
    text = re.sub(r"(?m)^\s*//.*$", "", (lesson / "lesson.json").read_text())
    wanted = set(kernel_passes(json.loads(text)["passes"]))
    if not wanted:
        return {}
    command = [program, "bench", str(lesson), "--solution", "--device", device, "--json", "--repeats", "11"]
    output = subprocess.run(command, check=True, capture_output=True, text=True,
                            preexec_fn=lambda: os.sched_setaffinity(0, cores)).stdout
    return {f"{lesson.name}/{row['name']}": row["median_ms"] for row in json.loads(output)["passes"]
            if row["name"] in wanted and row["runs"] > 0 and "why_virtual" not in row and not row.get("node")}


def best(program: str, lesson: Path, device: str, cores: set[int], rounds: int) -> dict[str, float]:
    runs = [times(program, lesson, device, cores) for _ in range(rounds)]
    return {name: min(run[name] for run in runs) for name in runs[0]}


def geometric_mean(values: list[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))


def peak_megabytes(command: list[str]) -> float:
    """Of the command and its worker together, each at its own peak."""
    peaks: dict[str, int] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                for pid in [str(process.pid), *children]:
                    if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                        peaks[pid] = int(found[1])
            except OSError:
                continue
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed")
    return sum(peaks.values()) * 1024 / 1e6


def memory_overhead(program: str) -> float:
    count = 1 << 27
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scale.comp").write_text(
            "layout(local_size_x = 256) in; readonly buffer A { uint a[]; }; buffer B { uint b[]; };\n"
            "void main() { uint i = gl_GlobalInvocationID.x; b[i] = 3u * a[i]; }\n")
        Path(folder, "lesson.json").write_text(json.dumps({
            "format": 1,
            "resources": {"a": {"buffer": "uint", "count": count, "fill": "iota"},
                          "b": {"buffer": "uint", "count": count}},
            "passes": [{"compute": "scale.comp", "threads": [count]}]}))
        peak = peak_megabytes([program, "run", folder, "--device", "virtual", "--frames", "3"])
        return peak - 8 * count / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--program", default=str(ROOT / "build/gpulab"))
    parser.add_argument("--rounds", type=int, default=3, help="each time is the best of so many medians")
    args = parser.parse_args()
    two = set(sorted(os.sched_getaffinity(0))[:2])
    ratios, scalings = [], []
    print(f"{'pass':40} {'llvmpipe ms':>12} {'virtual ms':>12} {'speed':>7} {'2 cores':>8}")
    for file in sorted(ROOT.glob("lessons/*/lesson.json")):
        if args.lessons and file.parent.name not in args.lessons:
            continue
        driver = best(args.program, file.parent, "llvmpipe", two, args.rounds)
        virtual = best(args.program, file.parent, "virtual", two, args.rounds)
        alone = best(args.program, file.parent, "virtual", {min(two)}, args.rounds)
        for name, ms in driver.items():
            ratios.append(ms / virtual[name])
            scaling = alone[name] / virtual[name]
            if alone[name] >= SCALING_FLOOR_MS:
                scalings.append(scaling)
            print(f"{name:40} {ms:12.3f} {virtual[name]:12.3f} {ratios[-1]:6.2f}x {scaling:7.2f}x")
    speed, scaling, overhead = geometric_mean(ratios), geometric_mean(scalings), memory_overhead(args.program)
    print(f"speed against llvmpipe, over {len(ratios)} passes: {speed:.2f}x (goal: 0.33x)")
    print(f"two cores against one, over the {len(scalings)} passes of {SCALING_FLOOR_MS} ms or more: "
          f"{scaling:.2f}x (goal: 1.7x)")
    print(f"memory beyond 1 GiB of data: {overhead:.0f} MB (goal: 150 MB)")
    return 0 if speed >= 1 / 3 and scaling >= 1.7 and overhead <= 150 else 1


if __name__ == "__main__":
    sys.exit(main())
