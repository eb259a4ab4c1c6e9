#!/usr/bin/env python3
"""Times the work-graph scheduler and the HLSL front end, and says whether they meet their goals.

The scheduler's goals are for an H100 or H200. Exits with 1 if a result is wrong or a goal is missed.
"""

import argparse
import filecmp
import json
import sys
import tempfile
from pathlib import Path

from gpu_goals import ROOT, Json, flags, output_of, require

GRAPHS = ROOT / "bench/graphs"
REPEATS = 21
# The lessons whose graphs compile by themselves.
WITHOUT_DEFINES = ("graph-records", "graph-classify", "graph-sync")


class Gpulab:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.device = ""

    def bench(self, lesson: Path, *more: object) -> tuple[dict[str, float], list[str]]:
        """Each pass's milliseconds, and the lines that --print asked for."""
        *printed, last = output_of(self.program, "bench", lesson, "--json", "--repeats", REPEATS,
                                   *more).splitlines()
        result: Json = json.loads(last)
        self.device = result["device"]
        return {each["name"]: each["median_ms"] for each in result["passes"]}, printed


def level_overhead(gpulab: Gpulab, name: str) -> tuple[float, str]:
    levels = 32
    times, printed = gpulab.bench(GRAPHS / "chain", "--print", "visits")
    require(json.loads(printed[0]) == [levels], "the chain did not reach its last level")
    return times[name] * 1e3 / levels, f"{times[name]:.3f} ms for {levels} levels"


def record_rate(gpulab: Gpulab, count: int) -> tuple[float, str]:
    times, printed = gpulab.bench(GRAPHS / "stream", "--set", f"n={count}", "--print", "tally")
    require(json.loads(printed[0]) == [count // 4096, 0], "the consumer saw wrong records")
    return count / times["graph"] / 1e6, f"{times['graph']:.3f} ms for {count:,} records"


def classify_ratio(gpulab: Gpulab, size: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        pictures: dict[str, object] = {name: f"{folder}/{name}.bin" for name in ("RenderTarget", "by_hand")}
        times, _ = gpulab.bench(ROOT / "lessons/graph-classify", "--solution", "--size", size,
                                "--set", "compare=true", *flags("--save", pictures))
        first, second = (str(file) for file in pictures.values())
        require(filecmp.cmp(first, second, shallow=False), "the two classified pictures differ")
    return times["graph"] / times["by hand"], f"{times['graph']:.3f} ms against {times['by hand']:.3f} ms"


def front_end_ms(program: Path, file: Path) -> tuple[float, str]:
    return float(output_of(program, file)), file.name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder with the programs")
    parser.add_argument("--records", type=int, default=1 << 24, help="a multiple of 4,096")
    parser.add_argument("--size", default="3840x2160", help="of the classified picture")
    parser.add_argument("--hlsl", type=Path, nargs="+", help="the files for the front end",
                        default=[file for name in WITHOUT_DEFINES
                                 for file in ROOT.glob(f"lessons/{name}/solution/*.hlsl")])
    options = parser.parse_args()

    gpulab = Gpulab(options.build / "gpulab")
    slowest = max(front_end_ms(options.build / "front_end_time", file) for file in options.hlsl)
    # The last two are the goal, and whether it is an upper bound.
    rows = [
        ("Microseconds per level, one record", *level_overhead(gpulab, "graph"), 10, True),
        ("With two, which the planner must order", *level_overhead(gpulab, "pair"), 20, True),
        ("G records a second", *record_rate(gpulab, options.records), 20, False),
        ("graph-classify's time over the hand-written", *classify_ratio(gpulab, options.size), 1.5, True),
        ("Front end, ms for the slowest file", *slowest, 30, True),
    ]
    print(f"On {gpulab.device}, with every result verified:\n")
    print("| Measure | Result | From | Goal |\n| --- | --- | --- | --- |")
    missed = False
    for name, value, detail, goal, is_most in rows:
        met = value <= goal if is_most else value >= goal
        missed |= not met
        print(f"| {name} | {value:.2f} | {detail} | {goal}: {'met' if met else 'MISSED'} |")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
