#!/usr/bin/env python3
"""Removes each barrier, bounds guard and atomic of the shipped solutions, and asks the sanitizer.

A mutant is caught if a finding names the right line. Exits with 1 if one is not, unless SPARED says why.
"""

import argparse
import json
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from gpu_goals import ROOT, Json
from mutants import Finding, Mutant, Source, mutants_of

# The flags of each lesson's runs. The sizes leave the last group part full, and PHOTO is a small picture.
# NARROW's rows end one texel into a quad.
# POSTER has more tiles than one chunk of flags, and STROKES has a seed in the last corner.
RUNS: dict[str, list[str]] = {
    "first-kernel": ["n=7 width=37 height=19"],
    "edge-filter": ["--input=source=PHOTO", "--input=source=PHOTO rung=block"],
    "game-of-life": ["--size=37x19 pace=60 wrap=false", "--size=5x5 pace=60 wrap=true radius=8"],
    "smoke": ["--size=13x9 side=11 warmUp=2"],
    "transpose": ["width=37 height=19", "width=19 height=37"],
    "n-body": ["n=301 draws=false"],
    "reduction": ["n=9001", "n=9001 rung=strided", "n=1003 type=float"],
    "histogram": ["n=5003"],
    "prefix-sum": ["n=1003", "n=40009 rung=tuned groups=3", "n=8388611 rung=blelloch --max-groups=1"],
    "matrix-multiply": ["m=37 n=19 k=45 inputs=random", "m=19 n=37 k=45", "m=5 n=37 k=3"],
    "bug-hunt": [f"suspect={name} n=1003"
                 for name in ("pairs", "average", "change", "wettest", "spells", "total")],
    "tile-list": ["--input=photo=PHOTO --frames=2 radius=20",
                  "--input=photo=PHOTO mode=list n=20011 mark=true join=or",
                  "--input=photo=PHOTO --input=strokes=STROKES mode=list n=1",
                  "--input=photo=POSTER mode=list n=1 --max-groups=4",
                  "--input=photo=PHOTO mode=converge batch=16"],
    "graph-records": ["--size=643x363"],
    "graph-rectangles": ["gap=0"],
    "graph-classify": ["--size=75x43 compare=true"],
    "graph-recursion": ["tree_depth=3 cell_depth=2"],
    "graph-sync": ["dots=203"],
    "geometry-amplify": ["n=301 paint=false"],
}
OPENCL_RUNS: dict[str, list[str]] = {
    "edge-filter": ["--input=source=PHOTO rung=opencl", "--input=source=NARROW rung=opencl"],
    "reduction": ["n=40009 rung=opencl", "n=40009 rung=opencl op=min"],
    "prefix-sum": ["n=9001 rung=opencl", "n=1000 rung=opencl"],
    "tile-list-opencl": ["--input=photo=PHOTO --input=strokes=STROKES mode=list n=9001 mark=true join=or",
                         "--input=photo=PHOTO radius=20",
                         "--input=photo=POSTER mode=list n=1 --max-groups=2",
                         "--input=photo=PHOTO mode=converge batch=16"],
}
CUDA_RUNS: dict[str, list[str]] = {
    "cuda-first": ["n=13 width=37 height=19"],
    "cuda-reduction": ["n=1003"],
    "radix-sort": ["n=1003 rounds=2", "n=9001 rung=sweeps"],
}
LANGUAGES = {"gl": (RUNS, (".comp", ".glsl", ".hlsl", ".hlsli", ".h")), "opencl": (OPENCL_RUNS, (".cl",)),
             "cuda": (CUDA_RUNS, (".cu", ".cuh"))}

# Changes to every copy, so that small runs reach each guard: file, old text and new.
TIGHTENED = [
    ("*.json", " && mouse.down", ""),  # The command line has no mouse, so its button counts as held.
    ("*.comp", "mouse.z > 0 &&", ""),
    ("*.json", '"count": "room"', '"count": "n"'),  # first-kernel leaves room to show the stray writes.
    ("*.json", '["8 * ceil(width / 8)", "8 * ceil(height / 8)"]', '["width", "height"]'),
    ("scan.comp", "total / 65535u + 1u", "3u"),  # Spare groups come with the second row of them.
]

# Mutants that leave no fault to find in these runs: file, text on the line, and why.
SPARED = [
    ("game-of-life/show.comp", "generation - 1", "-1 % 2 is 1 in SPIR-V, which is a board too"),
    ("radix-sort/sweep.cu", "__syncwarp", "orders only atomics, whose order the kernel checks afterwards"),
    ("bug-hunt/weather.comp", "clouds - 8", "not an index"),
    ("graph-recursion/shapes.h", "nearest", "not an index"),
    ("prefix-sum/look_back.cl", "later + 32", "guards only a prefetch"),
    ("histogram/sort.comp", "place < n", "only matters while the histogram is wrong"),
    ("matrix-multiply/inputs.comp", "min(m, n)", "not an index"),
    ("matrix-multiply/inputs.comp", "p >= k", "chooses a value; the stores have guards of their own"),
    ("matrix-multiply/naive.comp", "row >= m", "the loads and the store have guards of their own"),
    ("prefix-sum/tile.glsl", "tiles_per_group", "the loads and stores have guards of their own"),
    ("reduction/subgroup.comp", "barrier", "does not run on a device without subgroups"),
    ("graph-sync/swarms.hlsl", "i < dots", "i indexes nothing; there would only be more dots"),
]


def finding_of(entry: Json) -> Finding:
    accesses = [{(Path(each["file"]).name, each["line"])} for each in entry["accesses"]]
    # The message tells of the accesses in order, and ", and " starts the second.
    for access, part in zip(accesses, entry["message"].split(", and ")):
        access |= {(name, int(line)) for name, line in re.findall(r"called from ([\w.]+):(\d+)", part)}
    return Finding(entry["kind"], accesses)


def write_inputs(folder: Path) -> dict[str, Path]:
    files = {Path(name).stem.upper(): folder / name
             for name in ("photo.csv", "narrow.csv", "poster.tga", "strokes.csv")}
    numbers = random.Random(1)
    for name, width in (("PHOTO", 19), ("NARROW", 17)):
        files[name].write_text("".join(",".join(f"{numbers.uniform(0.4, 0.6):.3f}" for _ in range(4 * width))
                                       + "\n" for _ in range(15)))
    side = 91 * 16
    files["POSTER"].write_bytes(struct.pack("<2xB9xHHBx", 3, side, side, 8) + bytes(side * side))
    files["STROKES"].write_text("\n".join("0.9 0.9 1.1 1.1 1 0 0 0.1 0.1 2".split()))
    return files


class Lesson:
    """A copy with its solution in place."""

    def __init__(self, gpulab: Path, name: str, runs: list[str], folder: Path) -> None:
        self.gpulab, self.name, self.folder = gpulab, name, folder / name
        shutil.copytree(ROOT / "lessons" / name, self.folder, ignore=shutil.ignore_patterns("solution"))
        shutil.copytree(ROOT / "lessons" / name / "solution", self.folder, dirs_exist_ok=True)
        self.runs, self.inputs = list(runs), write_inputs(folder)
        for pattern, old, new in TIGHTENED:
            for file in self.folder.glob(pattern):
                file.write_text(file.read_text().replace(old, new))

    def findings(self, run: str) -> list[Finding]:
        words = [word if word.startswith("--") else f"--set={word}" for word in run.split()]
        for name, file in self.inputs.items():
            words = [word.replace(f"={name}", f"={file}") for word in words]
        done = subprocess.run([self.gpulab, "run", self.folder, "--sanitize", "--json", *words],
                              capture_output=True, text=True)
        report: Json = json.loads(done.stdout or "{}").get("sanitizer", {})
        if done.returncode != 0 and not report.get("findings"):
            sys.exit(f"mutate: {self.name} does not run with {run}:\n{done.stderr}")
        return [finding_of(entry) for entry in report["findings"]]

    def judge(self, file: Path, mutant: Mutant) -> str:
        original, verdict = file.read_text(), "missed"
        file.write_text(mutant.text)
        for run in self.runs:
            found = self.findings(run)
            if any(mutant.is_right(each) for each in found):
                self.runs.sort(key=run.__ne__)  # It is the likeliest to reach the next mutant too.
                verdict = "caught"
                break
            if found:
                verdict = "elsewhere"
        file.write_text(original)
        return verdict

    def verdicts(self, suffixes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        for run in self.runs:
            if self.findings(run):
                sys.exit(f"mutate: the solution of {self.name} has findings with {run}")
        sources = [Source(file) for file in sorted(self.folder.iterdir()) if file.suffix in suffixes]
        for source in sources:
            file = source.file
            for mutant in mutants_of(source, sources):
                place, text = f"{self.name}/{file.name}", source.text.splitlines()[mutant.line - 1].strip()
                verdict = self.judge(file, mutant)
                reasons = [why for name, part, why in SPARED if name == place and part in text]
                if verdict == "missed" and reasons:
                    verdict, text = "spared", f"{text}  ({reasons[0]})"
                print(f"{verdict:10}{mutant.kind:8}{place}:{mutant.line}: {text}", flush=True)
                yield mutant.kind, verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="by default all")
    parser.add_argument("--language", choices=LANGUAGES, help="by default all")
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab")
    options = parser.parse_args()
    for name in set(options.lessons) - {*RUNS, *OPENCL_RUNS, *CUDA_RUNS}:
        parser.error(f"no runs for {name}; choose from {', '.join(RUNS | OPENCL_RUNS | CUDA_RUNS)}")
    counts: Counter[tuple[str, str]] = Counter()
    for language, (table, suffixes) in LANGUAGES.items():
        for name, runs in table.items():
            if options.language in (None, language) and name in (options.lessons or table):
                with tempfile.TemporaryDirectory() as folder:
                    counts.update((f"{language} {kind}", verdict) for kind, verdict
                                  in Lesson(options.gpulab, name, runs, Path(folder)).verdicts(suffixes))

    verdicts = ("caught", "elsewhere", "missed", "spared")
    print("\n" + " " * 16 + "".join(f"{verdict:>11}" for verdict in verdicts))
    for row in sorted({row for row, _ in counts}):
        print(f"{row:16}" + "".join(f"{counts[row, verdict]:11}" for verdict in verdicts))
    return int(any(verdict in ("elsewhere", "missed") for _, verdict in counts))


if __name__ == "__main__":
    sys.exit(main())
