#!/usr/bin/env python3
"""Times the sanitizer beside `oclgrind --data-races` on one reduction, and at ten times its size.

Exits with 1 if a result is wrong or a goal is missed.
"""

import argparse
import contextlib
import json
import re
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


def measure(*command: object) -> tuple[float, str]:
    """The median seconds of a whole process, and what it printed."""
    times = []
    for _ in range(REPEATS):
        start = time.monotonic()
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, cwd=REDUCTION)
        times.append(time.monotonic() - start)
        require(done.returncode == 0, f"{command[0]} failed: {done.stderr}")
    return statistics.median(times), done.stdout


def worker_mib(*command: object) -> float:
    """The peak resident memory of gpulab's worker, read every millisecond."""
    peak = 0
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError):
                for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
                    for kib in re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text()):
                        peak = max(peak, int(kib))
            time.sleep(0.001)
    return peak / 1024


def sanitize(gpulab: Path, threads: int) -> tuple[float, float]:
    command = (gpulab, "run", REDUCTION, "--sanitize", "--set", f"n={threads}", "--print", "sums", "--json")
    seconds, printed = measure(*command)
    sums, report = (json.loads(line) for line in printed.splitlines())
    require(sums == [GROUP] * (threads // GROUP), "the simulator's sums are wrong")
    require(report["sanitizer"]["clean"], "the reduction was not found clean")
    return seconds, worker_mib(*command)


def oclgrind() -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".sim") as launch:
        launch.write(f"reduce.cl\nreduce\n{THREADS} 1 1\n{GROUP} 1 1\n<size={4 * THREADS} uint fill=1>\n"
                     f"<size={4 * THREADS // GROUP} uint fill=0 dump>\n")
        launch.flush()
        seconds, printed = measure("oclgrind-kernel", "--data-races", launch.name)
    require(printed.count(f"= {GROUP}\n") == THREADS // GROUP, "Oclgrind's sums are wrong")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpulab", type=Path, default=ROOT / "build/gpulab", help="the program to measure")
    gpulab = parser.parse_args().gpulab.resolve()

    # In turns, so that a busy spell of the machine slows both.
    turns = [(oclgrind(), sanitize(gpulab, THREADS)) for _ in range(REPEATS)]
    theirs = statistics.median(seconds for seconds, _ in turns)
    rows = {threads: sanitize(gpulab, threads) for threads in (GROUP, THREADS, 5 * THREADS, 10 * THREADS)}
    rows[THREADS] = statistics.median_low(ours for _, ours in turns)
    print("| Checker | Threads | Seconds | Peak MiB |\n| --- | --- | --- | --- |")
    print(f"| Oclgrind | {THREADS:,} | {theirs:.3f} | |")
    for threads, (seconds, mib) in rows.items():
        print(f"| gpulab | {threads:,} | {seconds:.3f} | {mib:.0f} |")
    speed = theirs / rows[THREADS][0]
    print(f"\n{speed:.1f}x Oclgrind's speed, start-up included (goal: 5x)")
    return 0 if speed >= 5 else 1


if __name__ == "__main__":
    sys.exit(main())
