#!/usr/bin/env python3
"""Times the lessons' best kernels beside NVIDIA's libraries, and says whether they meet their goals.

Needs an NVIDIA GPU with OpenGL and OpenCL, nvcc with NPP and cuBLAS, and 5 GiB of temporary space.
Exits with 1 if a result is wrong or a goal is missed.
"""

import argparse
import array
import filecmp
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# These six match peers.cu.
MATRIX_SIDE = 16384
REPEATS = 21
VALUE_COUNT = 1 << 28
STAMP_COUNT = 1 << 26
STAMP_LIMIT = 10
IMAGE_SIDE = 8192

PHOTO_SIDE = 4096
GROUPS_PER_MULTIPROCESSOR = 4
TILE_LESSONS = {"OpenCL": "tile-list-opencl", "GLSL": "tile-list"}

Json = dict[str, Any]


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"gpu_goals: {error}")


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"gpu_goals: {complaint}")


def flags(flag: str, values: dict[str, object]) -> list[str]:
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]


def ms_of(result: Json, name: str) -> float:
    """A rung's time for one lap."""
    rung = next(each for each in result["passes"] if each["name"] == name)
    require(rung["runs"] > 0, f"the rung {name} did not run: see `gpulab info`")
    return float(rung["median_ms"] / rung["runs"])


@dataclass
class Lesson:
    """A lesson's solution on one input."""

    gpulab: Path
    name: str
    folder: Path
    arguments: list[str]

    def call(self, command: str, *more: object) -> str:
        return output_of(self.gpulab, command, ROOT / "lessons" / self.name, "--solution", *self.arguments,
                         *more)

    def save(self, *resources: str, **params: object) -> list[Path]:
        files = [self.folder / f"saved-{resource}.bin" for resource in resources]
        self.call("run", "--no-guard", *flags("--set", params), *flags("--save", dict(zip(resources, files))))
        return files

    def check(self, *resources: str) -> None:
        """Compares in full with the CPU's answer."""
        for resource, file in zip(resources, self.save(*resources)):
            require(filecmp.cmp(file, self.folder / "answer.bin", shallow=False),
                    f"{self.name}: {resource} differs from the CPU's answer")
            file.unlink()

    def times(self, rung: str, resource: str, laps: int) -> tuple[float, float]:
        """For a lap among many, and for a single run. The result is compared in full with the CPU's."""
        file = self.folder / "saved.bin"
        results = [json.loads(self.call("run", "--json", "--no-guard", "--set", f"laps={count}", *more))
                   for count, more in zip((laps, 1), (["--save", f"{resource}={file}"], list[str]()))]
        require(filecmp.cmp(file, self.folder / "answer.bin", shallow=False),
                f"{self.name}: {resource} differs from the CPU's answer")
        filecmp.clear_cache()
        return ms_of(results[0]["timings"], rung), ms_of(results[1]["timings"], rung)

    def bench(self, repeats: int = REPEATS, **params: object) -> Json:
        result: Json = json.loads(self.call("bench", "--json", "--repeats", repeats, *flags("--set", params)))
        require(not result["software"], f"{self.name} runs on {result['device']}, not on the GPU")
        return result


@dataclass
class Trial:
    """The programs under test, and what has been measured so far."""

    gpulab: Path
    peers: Path
    folder: Path
    laps: int
    goals: list[str] = field(default_factory=list)
    missed: bool = False

    def lesson(self, name: str, resource: str, file: str = "input.bin", **params: object) -> Lesson:
        return Lesson(self.gpulab, name, self.folder,
                      ["--input", f"{resource}={self.folder / file}", *flags("--set", params)])

    def run_peers(self, work: str) -> Json:
        """Also leaves input.bin and answer.bin in the folder."""
        peers: Json = json.loads(output_of(self.peers, work, self.folder, self.laps))
        for name, ms in peers["ms"].items():
            self.time(work, name, ms)
        return peers

    def time(self, work: str, kernel: str, ms: float) -> float:
        print(f"| {work} | {kernel} | {ms:.4f} |", flush=True)
        return ms

    def race(self, work: str, lesson: Lesson, rung: str, resource: str) -> float:
        lap, single = lesson.times(rung, resource, self.laps)
        self.time(work, f"{lesson.name}, once a frame", single)
        return self.time(work, lesson.name, lap)

    def goal(self, work: str, against: str, ratio: float, goal: float | None = None) -> None:
        verdict = "none" if goal is None else f"{goal}x: {'met' if ratio >= goal else 'MISSED'}"
        self.goals.append(f"| {work} | {against} | {ratio:.3f}x | {verdict} |")
        self.missed |= goal is not None and ratio < goal


def measure_sum(trial: Trial) -> None:
    peers = trial.run_peers("sum")
    cub = min(peers["ms"].values())
    groups = GROUPS_PER_MULTIPROCESSOR * peers["multiprocessors"]
    lesson = trial.lesson("reduction", "values", groups=groups)
    opencl = trial.time("sum", "OpenCL", ms_of(lesson.bench(rung="opencl", laps=trial.laps), "opencl"))
    laps = lesson.bench(rung="tuned", laps=trial.laps)
    glsl = trial.time("sum", "GLSL", ms_of(laps, "tuned"))
    ladder = lesson.bench()
    trial.time("sum", "OpenCL, once after the other rungs", ms_of(ladder, "opencl"))
    trial.time("sum", "GLSL, once after the other rungs", ms_of(ladder, "tuned"))
    once = trial.time("sum", "GLSL, once a frame", ms_of(lesson.bench(rung="tuned"), "tuned"))
    trial.goal("Sum of 2^28 uint, GLSL, once a frame", "its laps", glsl / once, 0.9)
    lesson.check("result", "opencl_result")

    peak = max(result["peak_read_gb_per_s"] for result in (laps, ladder))
    share = 4 * VALUE_COUNT / glsl / 1e6 / peak
    require(share < 1.25, f"the sum far outruns the peak of {peak:.0f} GB/s, so that peak is wrong")
    trial.goal("Sum of 2^28 uint, OpenCL", "CUB DeviceReduce", cub / opencl, 1.02)
    trial.goal("Sum of 2^28 uint, GLSL", "CUB DeviceReduce", cub / glsl)
    trial.goal("Sum of 2^28 uint, GLSL", f"the best GL read rate, {peak:.0f} GB/s", share, 0.95)


def measure_edges(trial: Trial) -> None:
    npp = min(trial.run_peers("edges")["ms"].values())
    header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({IMAGE_SIDE}, {IMAGE_SIDE}, 4)}}"
    header = header.ljust(117) + "\n"
    (trial.folder / "source.npy").write_bytes(b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") +
                                              header.encode() + (trial.folder / "input.bin").read_bytes())
    lesson = trial.lesson("edge-filter", "source", "source.npy")
    opencl = trial.time("edges", "OpenCL", ms_of(lesson.bench(rung="opencl", laps=trial.laps), "opencl"))
    lesson.check("opencl_edges")
    glsl = trial.race("edges", trial.lesson("edge-filter", "source", "source.npy", rung="shuffle"), "shuffle",
                      "edges")
    trial.goal("Laplacian, 8192x8192 RGBA8, OpenCL", "NPP's fastest", npp / opencl, 1.8)
    trial.goal("Laplacian, 8192x8192 RGBA8, GLSL", "NPP's fastest", npp / glsl, 1.6)


def measure_list(trial: Trial) -> None:
    cub = min(trial.run_peers("list")["ms"].values())
    answer = (trial.folder / "answer.bin").read_bytes()
    for language, name in TILE_LESSONS.items():
        lesson = trial.lesson(name, "first", mode="list", compare="less", operand=STAMP_LIMIT)
        result = lesson.bench()
        ms = trial.time("list", f"{language}, once a frame", ms_of(result, "list only"))
        if language == "OpenCL":
            ms = trial.time("list", language, ms_of(lesson.bench(laps=trial.laps), "list only"))
        listed, tiles = (file.read_bytes() for file in lesson.save("listed", "list"))
        require(tiles[:4 * int.from_bytes(listed, "little")] == answer, f"{name}: the list is wrong")
        trial.goal(f"Ordered list of 10% of 2^26 tiles, {language}", "CUB DeviceSelect's fastest", cub / ms,
                   1.3 if language == "OpenCL" else None)


def measure_scan(trial: Trial) -> None:
    peers = trial.run_peers("scan")
    cub = min(peers["ms"].values())
    opencl = trial.race("scan, OpenCL", trial.lesson("prefix-sum", "values", rung="opencl"), "opencl",
                        "opencl_result")
    lesson = trial.lesson("prefix-sum", "values", rung="fallback", resident=peers["multiprocessors"])
    glsl = trial.race("scan, GLSL", lesson, "fallback", "fallback_result")
    trial.goal("Exclusive scan of 2^28 uint, OpenCL", "CUB DeviceScan", cub / opencl, 1.0)
    trial.goal("Exclusive scan of 2^28 uint, GLSL", "CUB DeviceScan", cub / glsl, 0.9)


def measure_sort(trial: Trial) -> None:
    for work, keys, goal in (("sort", "2^28", 1.05), ("sort-small", "2^24", 1.0)):
        cub = min(trial.run_peers(work)["ms"].values())
        ms = trial.race(work, trial.lesson("radix-sort", "keys", rung="sweeps"), "sweeps", "sorted")
        trial.goal(f"Sort of {keys} uint, CUDA", "CUB DeviceRadixSort", cub / ms, goal)


def measure_histogram(trial: Trial) -> None:
    for shape, goal in (("flat", 1.5), ("equal", 1.0)):
        cub = min(trial.run_peers(f"histogram-{shape}")["ms"].values())
        lesson = trial.lesson("histogram", "bytes", rung="banked", pack="false")
        ms = trial.race(f"histogram-{shape}", lesson, "banked", "banked_bins")
        trial.goal(f"Histogram of 2^28 {shape} bytes, CUDA", "CUB DeviceHistogram", cub / ms, goal)


def measure_transpose(trial: Trial) -> None:
    peers = trial.run_peers("transpose")["ms"]
    lesson = trial.lesson("transpose", "source", rung="wide", picture="random", width=MATRIX_SIDE,
                          height=MATRIX_SIDE)
    ms = trial.race("transpose", lesson, "wide", "wide")
    for peer, goal in (("cublasSgeam", 1.0), ("copy", 0.9)):
        trial.goal("Transpose of 16384x16384 float, CUDA", peer, peers[peer] / ms, goal)


def measure_product(trial: Trial) -> None:
    for side, goal in ((4096, 1.0), (2048, 0.9), (3001, 0.9)):
        cublas = min(trial.run_peers(f"product-{side}")["ms"].values())
        for rung in ("pipelined", "strassen"):
            lesson = trial.lesson("matrix-multiply", "a", rung=rung, inputs="random", m=side, n=side, k=side)
            lesson.arguments += ["--input", f"b={trial.folder}/second.bin"]
            ms = trial.race(f"product-{side}, {rung}", lesson, "cuda", "c_cuda")
            trial.goal(f"SGEMM at {side}, {rung}", "cublasSgemm", cublas / ms,
                       goal if rung == ("pipelined" if side <= 2048 else "strassen") else None)


def is_settled(photo: bytes, seeds: bytes, cells: bytes, y: int) -> bool:
    """Whether each cell of a row is its seed, or as strong as the strongest attack on it."""
    seed_words, cell_words = (memoryview(words).cast("I") for words in (seeds, cells))
    for x in range(PHOTO_SIDE):
        here = y * PHOTO_SIDE + x
        if seed_words[here]:
            if cell_words[here] != seed_words[here]:
                return False
            continue
        attacks = []
        for row in range(max(y - 1, 0), min(y + 2, PHOTO_SIDE)):
            for near in range(row * PHOTO_SIDE + max(x - 1, 0), row * PHOTO_SIDE + min(x + 2, PHOTO_SIDE)):
                if near != here:
                    distance = sum(abs(photo[4 * here + c] - photo[4 * near + c]) for c in range(3))
                    strength = cell_words[near] >> 8
                    attacks.append(strength - strength * distance // 768)
        if cell_words[here] >> 8 != max(attacks):
            return False
    return True


def check_growth(lesson: Lesson) -> None:
    photo, seeds, cells, every_cells = (file.read_bytes()
                                        for file in lesson.save("photo", "seeds", "cells", "every_cells"))
    require(cells == every_cells, f"{lesson.name}: the active tiles and every tile give different cells")
    require(0 not in array.array("I", cells), f"{lesson.name}: some cells have no label")
    # Python is too slow for every row.
    for y in [*range(0, PHOTO_SIDE, 257), PHOTO_SIDE - 1]:
        require(is_settled(photo, seeds, cells, y), f"{lesson.name}: row {y} has not converged")


def measure_growcut(trial: Trial) -> None:
    output_of(trial.gpulab, "run", ROOT / "assets/still-life.frag", "--no-guard",
              "--size", f"{PHOTO_SIDE}x{PHOTO_SIDE}", "--save", f"RenderTarget={trial.folder}/photo.npy")
    for language, name in TILE_LESSONS.items():
        lesson = trial.lesson(name, "photo", "photo.npy", mode="converge")
        result = lesson.bench(3)
        every, active = (trial.time("growcut", f"{language}, {way}", ms_of(result, way))
                         for way in ("every tile", "active tiles"))
        check_growth(lesson)
        trial.goal(f"GrowCut at 4096x4096, {language}", "every tile", every / active,
                   5 if language == "OpenCL" else None)


WORKS = {"sum": measure_sum, "edges": measure_edges, "list": measure_list, "scan": measure_scan,
         "growcut": measure_growcut, "sort": measure_sort, "histogram": measure_histogram,
         "transpose": measure_transpose, "product": measure_product}


def build_peers(folder: Path) -> Path:
    output_of("nvcc", "-std=c++20", "-O3", "-arch=native", ROOT / "bench/peers.cu", "-o", folder / "peers",
              "-lnppif", "-lnppc", "-lcublas")
    return folder / "peers"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab", help="the program to measure")
    parser.add_argument("--peers", type=Path, help="a build of peers.cu to use, instead of making one")
    parser.add_argument("--only", nargs="+", choices=WORKS, default=list(WORKS), help="the work to measure")
    parser.add_argument("--laps", type=int, default=100, help="runs back to back in each timed frame")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trial = Trial(options.gpulab.resolve(), (options.peers or build_peers(folder)).resolve(), folder,
                      options.laps)
        print("| Work | Kernel | ms |\n| --- | --- | --- |")
        for work in options.only:
            WORKS[work](trial)
    devices = json.loads(output_of(trial.gpulab, "info", "--json"))["devices"]
    device = next(each["name"] for each in devices if each["chosen"])
    print(f"\nOn {device}, with every result verified:\n")
    print("| Work | Against | Speed | Goal |\n| --- | --- | --- | --- |", *trial.goals, sep="\n")
    return 1 if trial.missed else 0


if __name__ == "__main__":
    sys.exit(main())
