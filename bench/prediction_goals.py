#!/usr/bin/env python3
"""Compares 'gpulab profile' with times that were measured on the real card.

Usage: bench/prediction_goals.py [--program build/gpulab] [--gpu h200] [--measure] [--all] [SET...]

The sets are the shipped lessons and the folders of tests/kernels. With --measure, on that card, it renews
tests/kernels/CARD.json. Otherwise it needs no GPU, and fails if a goal is missed.
"""

import argparse
import itertools
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
KERNELS = ROOT / "tests" / "kernels"
SETS = ["lessons", "development", "held-out"]
# Each is a lesson with its flags. A ladder's passes are variants of one job, and so must be in order.
LADDERS = ["reduction", "reduction --set rung=strided", "prefix-sum", "histogram", "matrix-multiply",
           "edge-filter", "edge-filter --set rung=block", "tile-list", "transpose", "radix-sort", "n-body"]
OTHER_LESSONS = ["game-of-life", "graph-classify", "graph-records", "graph-rectangles", "graph-recursion",
                 "graph-sync"]
NO_VARIANTS = {"setup", "make inputs", "make values", "starts", "display", "sow", "letter", "seed", "move"}
MEDIAN_GOAL, WITHIN_TWO_GOAL, CLEARLY_APART = 0.2, 0.9, 1.5


@dataclass
class Result:
    case: str
    name: str
    measured: float
    predicted: float
    limit: str

    @property
    def factor(self) -> float:
        ratio = self.predicted / self.measured
        return max(ratio, 1 / ratio) if ratio else math.inf

    def __str__(self) -> str:
        return (f"{self.case + ': ' + self.name:50} {self.measured:8.3g} ms, predicted {self.predicted:8.3g} "
                f"({self.predicted / self.measured - 1:+5.0%})  {self.limit}")


def cases_of(group: str) -> Iterator[tuple[str, list[str]]]:
    if group == "lessons":
        yield from ((each, [*each.split(), "--solution", "--full-size"]) for each in LADDERS)
        yield from ((each, [each, "--solution"]) for each in OTHER_LESSONS)
    else:
        yield from ((folder.name, [str(folder)]) for folder in sorted((KERNELS / group).iterdir()))


def report_of(command: list[str]) -> Any:
    return json.loads(subprocess.run([*command, "--json"], check=True, capture_output=True, text=True).stdout)


def measure(program: str, arguments: list[str]) -> dict[str, float]:
    rows = report_of([program, "run", *arguments])["timings"]["passes"]
    return {row["name"]: row["median_ms"] for row in rows
            if row["depth"] == 0 and row["runs"] > 0 and row["median_ms"] > 0
            and "opencl" not in row["name"].lower()}


def wrong_orders(results: list[Result]) -> tuple[int, list[tuple[Result, Result]]]:
    """How many pairs of variants are clearly apart on the card, and those that the model turns round."""
    variants = [each for each in results if each.name not in NO_VARIANTS and each.case not in OTHER_LESSONS]
    pairs = [(fast, slow) for fast, slow in itertools.permutations(variants, 2)
             if fast.case == slow.case and slow.measured >= CLEARLY_APART * fast.measured]
    return len(pairs), [(fast, slow) for fast, slow in pairs if fast.predicted >= slow.predicted]


def judge(program: str, gpu: str, group: str, measured: dict[str, dict[str, float]], show_all: bool) -> bool:
    results: list[Result] = []
    slowest = (0.0, "")
    for case, arguments in cases_of(group):
        start = time.monotonic()
        rows = report_of([program, "profile", *arguments, "--gpu", gpu])["passes"]
        slowest = max(slowest, (time.monotonic() - start, case))
        times = measured[case]
        results += [Result(case, row["name"], times[row["name"]], row["predicted_ms"] or 0, row["limit"])
                    for row in rows if row["depth"] == 0 and row["name"] in times]
    median = statistics.median(abs(each.predicted / each.measured - 1) for each in results)
    within_two = sum(each.factor <= 2 for each in results)
    pairs, wrong = wrong_orders(results)
    print(f"{group}: {len(results)} passes, median error {median:.1%}, {within_two} within a factor of 2, "
          f"{pairs - len(wrong)} of {pairs} pairs in order; "
          f"the longest prediction took {slowest[0]:.1f} s ({slowest[1]})")
    for each in results if show_all else sorted(results, key=lambda each: -each.factor)[:3]:
        print("   ", each)
    for fast, slow in wrong:
        print(f"    wrong order in {fast.case}: {fast.name} is faster than {slow.name}")
    return median <= MEDIAN_GOAL and within_two >= WITHIN_TWO_GOAL * len(results) and not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build" / "gpulab"))
    parser.add_argument("--gpu", default="h200")
    parser.add_argument("--measure", action="store_true")
    parser.add_argument("--all", action="store_true", help="list every pass, not only the worst")
    parser.add_argument("sets", nargs="*", default=SETS)
    options = parser.parse_args()
    file = KERNELS / f"{options.gpu}.json"
    known = json.loads(file.read_text()) if file.exists() else {}
    if not options.measure:
        met = [judge(options.program, options.gpu, each, known[each], options.all) for each in options.sets]
        return 0 if all(met) else 1
    for group in options.sets:
        known[group] = {case: measure(options.program, arguments) for case, arguments in cases_of(group)}
    file.write_text(json.dumps(known, indent=1) + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
