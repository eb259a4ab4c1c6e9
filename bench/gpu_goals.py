#!/usr/bin/env python3
"""Times the lessons' tuned kernels beside NVIDIA's libraries, and says whether they meet their goals.

Needs an NVIDIA GPU, and nvcc with NPP. Exits with 1 if a result is wrong or a goal is missed.
"""

import argparse
import array
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SUM_COUNT = 1 << 28  # These two match peers.cu.
IMAGE_SIDE = 8192
REPEATS = 101
LAPS = 100
GROUPS_PER_MULTIPROCESSOR = 4
EDGES_GOAL = 1.15  # Times the speed of NPP's fastest filter.
SUM_GOAL = 0.95  # Of the best rate at which GL reads.

Json = dict[str, Any]


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"gpu_goals: {error}")


def build_peers(folder: Path) -> Path:
    output_of("nvcc", "-std=c++20", "-O3", "-arch=native", ROOT / "bench/peers.cu", "-o", folder / "peers",
              "-lnppif", "-lnppc")
    return folder / "peers"


def random_bytes(count: int) -> bytes:
    generator = random.Random(1)
    piece = 1 << 24  # randbytes cannot make much more at once.
    return b"".join(generator.randbytes(min(piece, count - done)) for done in range(0, count, piece))


def write_image(path: Path, texels: bytes) -> None:
    header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({IMAGE_SIDE}, {IMAGE_SIDE}, 4)}}"
    header = header.ljust(117) + "\n"
    path.write_bytes(b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + texels)


def edge_row(texels: bytes, y: int) -> bytes:
    """One row of the filter's output, from its definition."""
    stride = IMAGE_SIDE * 4
    starts = [min(max(near, 0), IMAGE_SIDE - 1) * stride for near in (y - 1, y, y + 1)]
    rows = [texels[start:start + stride] for start in starts]
    columns = [above + centre + below for above, centre, below in zip(*rows)]
    nines = zip(columns[:4] + columns[:-4], columns, columns[4:] + columns[-4:])
    row = bytearray(min(max(9 * centre - sum(nine), 0), 255) for centre, nine in zip(rows[1], nines))
    row[3::4] = b"\xff" * IMAGE_SIDE
    return bytes(row)


@dataclass
class Ladder:
    """A lesson's solution on one input."""

    gpulab: Path
    name: str
    arguments: list[str]
    settings: str

    def call(self, command: str, *more: object) -> str:
        return output_of(self.gpulab, command, ROOT / "lessons" / self.name, "--solution", *self.arguments,
                         *more)

    def bench(self, *more: str) -> Json:
        result: Json = json.loads(self.call("bench", "--json", "--repeats", REPEATS, *more))
        return result

    def record(self, measured: Json) -> None:
        result = measured | {"settings": self.settings}
        passes = ",\n".join("  " + json.dumps(each) for each in result.pop("passes"))
        text = f'{json.dumps(result)[:-1]},\n "passes": [\n{passes}]}}\n'
        (ROOT / "lessons" / self.name / "recorded.json").write_text(text)


def checked_edge_filter(gpulab: Path, folder: Path) -> Ladder:
    stride = IMAGE_SIDE * 4
    texels = random_bytes(IMAGE_SIDE * stride)
    write_image(folder / "source.npy", texels)
    ladder = Ladder(gpulab, "edge-filter", ["--input", f"source={folder}/source.npy"],
                    f"source={IMAGE_SIDE}x{IMAGE_SIDE}")
    ladder.call("run", "--no-guard", "--save", f"edges={folder}/tuned.bin",
                "--save", f"naive_edges={folder}/naive.bin")
    edges = (folder / "tuned.bin").read_bytes()
    # Python is too slow for every row, so the naive kernel vouches for those between.
    if edges != (folder / "naive.bin").read_bytes():
        sys.exit("gpu_goals: the tuned and the naive edge filter disagree")
    for y in [*range(0, IMAGE_SIDE, 61), IMAGE_SIDE - 1]:
        if edges[y * stride:(y + 1) * stride] != edge_row(texels, y):
            sys.exit(f"gpu_goals: row {y} of the edge filter is wrong")
    return ladder


def checked_reduction(gpulab: Path, folder: Path, groups: int) -> Ladder:
    values = random_bytes(SUM_COUNT * 4)
    (folder / "values.bin").write_bytes(values)
    ladder = Ladder(gpulab, "reduction",
                    ["--input", f"values={folder}/values.bin", "--set", f"groups={groups}"],
                    f"n={SUM_COUNT} groups={groups}")
    found = json.loads(ladder.call("run", "--no-guard", "--set", "rung=tuned", "--print", "result"))
    expected = [sum(array.array("I", values)) % 2**32]
    if found != expected:
        sys.exit(f"gpu_goals: the sum is {found}, and should be {expected}")
    return ladder


def print_row(work: str, name: str, ms: float, moved: float) -> None:
    print(f"| {work} | {name} | {ms:.4f} | {moved / ms / 1e6:.0f} |")


def print_table(work: str, tuned: Json, peers: Json) -> float:
    """Returns the tuned kernel's speed as a multiple of the fastest peer's."""
    times = {peer["name"]: peer["median_ms"] for peer in peers["peers"] if peer["work"] == work}
    tuned_ms = tuned["median_ms"] / tuned["runs"]
    for name, ms in {"gpulab, tuned GLSL": tuned_ms, **times}.items():
        print_row(work, name, ms, tuned["bytes"] / tuned["runs"])
    return float(min(times.values()) / tuned_ms)


def tuned_rung(result: Json) -> Json:
    rung: Json = next(each for each in result["passes"] if each["name"] == "tuned")
    return rung


def report(edges: Json, sums: Json, laps: Json, peers: Json) -> bool:
    print(f"OpenGL: {sums['device']}. CUDA: {peers['device']}. Medians of {REPEATS} runs.\n")
    print("| Work | Kernel | ms | GB/s |\n| --- | --- | --- | --- |")
    against_npp = print_table("edges", tuned_rung(edges), peers)
    against_cub = print_table("sum", tuned_rung(laps), peers)
    print_row("sum", "gpulab, tuned GLSL, once after the other rungs", tuned_rung(sums)["median_ms"],
              tuned_rung(sums)["bytes"])
    read_rate = max(result["peak_read_gb_per_s"] for result in (edges, sums, laps))
    share = tuned_rung(laps)["gb_per_s"] / read_rate
    if share > 1.25:
        sys.exit(f"gpu_goals: the sum far outruns the peak of {read_rate:.0f} GB/s, so that peak is wrong")
    verdict = {True: "met", False: "MISSED"}
    print(f"\nEdges: {against_npp:.2f}x the speed of NPP's fastest. "
          f"Goal {EDGES_GOAL}x: {verdict[against_npp >= EDGES_GOAL]}.")
    print(f"Sum: {share:.1%} of the best GL read rate, {read_rate:.0f} GB/s, and {against_cub:.2f}x "
          f"the speed of CUB. Goal {SUM_GOAL:.0%}: {verdict[share >= SUM_GOAL]}.")
    return bool(against_npp >= EDGES_GOAL and share >= SUM_GOAL)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab", help="the program to measure")
    parser.add_argument("--peers", type=Path, help="a build of peers.cu to use, instead of making one")
    parser.add_argument("--record", action="store_true", help="also write the lessons' recorded.json")
    options = parser.parse_args()
    gpulab = options.gpulab.resolve()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peers = json.loads(output_of((options.peers or build_peers(folder)).resolve()))
        groups = GROUPS_PER_MULTIPROCESSOR * peers["multiprocessors"]
        ladders = [checked_edge_filter(gpulab, folder), checked_reduction(gpulab, folder, groups)]
        edges, sums = (ladder.bench() for ladder in ladders)
        if sums["software"]:
            sys.exit(f"gpu_goals: OpenGL runs on {sums['device']}, not on the GPU")
        # The peak and the peers repeat one kernel back to back, which can be much faster than a lone run.
        laps = ladders[1].bench("--set", "rung=tuned", "--set", f"laps={LAPS}")
        met = report(edges, sums, laps, peers)
        if options.record:
            for ladder, measured in zip(ladders, (edges, sums)):
                ladder.record(measured)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
