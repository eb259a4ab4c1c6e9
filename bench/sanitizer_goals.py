#!/usr/bin/env python3
"""Times the sanitizer beside `oclgrind --data-races` on one reduction, and at ten times its size.

Exits with 1 if a result is wrong or a goal is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gpu_goals import ROOT, require

REDUCTION = ROOT / "bench/reduction"
THREADS = 65536
GROUP = 256
REPEATS = 5


def measure(*command: object) -> tuple[float, float, str]:
    """The median seconds and peak MiB of a whole process and its children, and what it printed."""
    runs = []
    for _ in range(REPEATS):
        start = time.monotonic()
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True, cwd=REDUCTION) as process:
            printed = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        require(status == 0, f"{command[0]} failed")
        runs.append((time.monotonic() - start, usage.ru_maxrss / 1024))
    seconds, mib = (statistics.median(column) for column in zip(*runs))
    return seconds, mib, printed


def sanitize(gpulab: Path, threads: int) -> tuple[float, float]:
    seconds, mib, printed = measure(gpulab, "run", REDUCTION, "--sanitize", "--set", f"n={threads}",
                                    "--print", "sums", "--json")
    sums, report = (json.loads(line) for line in printed.splitlines())
    require(sums == [GROUP] * (threads // GROUP), "the simulator's sums are wrong")
    require(report["sanitizer"]["clean"], "the reduction was not found clean")
    return seconds, mib


def oclgrind() -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".sim") as launch:
        launch.write(f"reduce.cl\nreduce\n{THREADS} 1 1\n{GROUP} 1 1\n<size={4 * THREADS} uint fill=1>\n"
                     f"<size={4 * THREADS // GROUP} uint fill=0 dump>\n")
        launch.flush()
        seconds, _, printed = measure("oclgrind-kernel", "--data-races", launch.name)
    require(printed.count(f"= {GROUP}\n") == THREADS // GROUP, "Oclgrind's sums are wrong")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab", help="the program to measure")
    gpulab = parser.parse_args().gpulab.resolve()

    theirs = oclgrind()
    rows = {threads: sanitize(gpulab, threads) for threads in (GROUP, THREADS, 5 * THREADS, 10 * THREADS)}
    print("| Checker | Threads | Seconds | Peak MiB |\n| --- | --- | --- | --- |")
    print(f"| Oclgrind | {THREADS:,} | {theirs:.3f} | |")
    for threads, (seconds, mib) in rows.items():
        print(f"| gpulab | {threads:,} | {seconds:.3f} | {mib:.0f} |")
    speed = theirs / rows[THREADS][0]
    print(f"\n{speed:.1f}x Oclgrind's speed, start-up included (goal: 3x)")
    return 0 if speed >= 3 else 1


if __name__ == "__main__":
    sys.exit(main())
