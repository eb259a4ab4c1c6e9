#!/usr/bin/env python3
"""Measures the real window under Xvfb: latency, smoothness, idle cost and memory.

Build first (scripts/test), and keep the machine otherwise idle. docs/performance.md gives the method.
"""

import argparse
import contextlib
import json
import math
import os
import queue
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from desktop import BUILD, children_of, virtual_screen

GPULAB = str(BUILD / "gpulab")

KERNEL = """#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8) writeonly uniform image2D picture;
void main() {{
    vec2 p = vec2(gl_GlobalInvocationID.xy) / {seed}.0;
    {work}
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(fract(p), 0.5, 1.0));
}}
"""


@dataclass
class Frame:
    """A frame that the window presented, from its GPULAB_TRACE line."""

    at: float
    picture: int
    shown_ms: float


class Window:
    def __init__(self, *arguments: str) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [GPULAB, *arguments, "--window", "1600x900"],
            stderr=subprocess.PIPE, text=True, env={**os.environ, "GPULAB_TRACE": "1"})
        self.frames: queue.Queue[Frame] = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self.process.stderr
        for line in self.process.stderr:
            if line.startswith("presented"):
                words = line.split()
                self.frames.put(Frame(float(words[1]), int(words[3]), float(words[5])))

    def wait_for(self, wanted: Callable[[Frame], bool]) -> Frame:
        while not wanted(frame := self.frames.get(timeout=60)):
            pass
        return frame

    def next_picture(self, after: int) -> Frame:
        return self.wait_for(lambda frame: frame.picture > after)

    def pids(self) -> list[int]:
        return [self.process.pid, *children_of(self.process.pid)]

    def cpu_seconds(self) -> float:
        fields = [Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split() for pid in self.pids()]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """Both processes' proportional set size, which counts the libraries that they share once."""
        texts = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in self.pids()]
        return sum(int(text.split("Pss:")[1].split()[0]) for text in texts) * 1024 / 1e6

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        # Else the next window takes this for a crash, and waits to be told to run the lesson.
        shutil.rmtree(Path(os.environ["XDG_DATA_HOME"]) / "gpulab/recovery", ignore_errors=True)


@contextlib.contextmanager
def scratch_desktop() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as display:
        os.environ["DISPLAY"] = display
        for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            os.environ[variable] = folder
        yield Path(folder)


def save(file: Path, seed: int, work: str = "") -> None:
    """Saves by rename. Each seed is a new kernel, so no shader cache helps."""
    draft = file.with_suffix(".draft")
    draft.write_text(KERNEL.format(seed=seed, work=work))
    draft.rename(file)


def reload_latency(folder: Path) -> None:
    others = [folder / f"baseline{i}.comp" for i in range(31)]
    for i, other in enumerate(others):
        save(other, 100 + i)
    output = subprocess.check_output([BUILD / "driver_baseline", *others], text=True)
    driver = statistics.median(map(float, output.split()))

    file = folder / "reload.comp"
    save(file, 200)
    with contextlib.closing(Window(str(file), "--size", "512x512")) as window:
        frame = window.next_picture(0)
        time.sleep(1.5)
        times = []
        for i in range(31):
            start = time.monotonic()
            save(file, 201 + i)
            frame = window.next_picture(frame.picture)
            assert frame.at > start, "the window drew a picture that no save asked for"
            times.append((frame.at - start) * 1e3)
            time.sleep(0.5)
    median = statistics.median(times)
    print(f"save to picture: median {median:.1f} ms, worst {max(times):.1f} ms; the driver alone "
          f"{driver:.1f} ms; gpulab adds {median - driver:.1f} ms (goal: 50)")


def start_up(folder: Path) -> None:
    for lesson in json.loads(subprocess.check_output([GPULAB, "list", "--json"])):
        os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=folder)
        times = []
        for _ in range(4):
            with contextlib.closing(Window(lesson["name"])) as window:
                first = window.next_picture(0)
                times.append(first.at - window.started)
                # The picture may be a preview, and the cache is full only once the driver has run.
                if first.shown_ms == 0:
                    window.wait_for(lambda frame: frame.shown_ms > 0)
        print(f"start to first picture, {lesson['name']}: {times[0]:.2f} s with an empty shader cache, "
              f"then {statistics.median(times[1:]):.2f} s (goal: 1)")


def slow_kernel(folder: Path) -> None:
    file = folder / "slow.comp"

    def wall_seconds(frames: int) -> float:
        start = time.monotonic()
        subprocess.run([GPULAB, "run", file, "--size", "512x512", "--frames", str(frames)], check=True)
        return time.monotonic() - start

    def write(steps: int) -> float:
        save(file, 300, f"for (int i = 0; i < {steps}; i++) p = sin(p.yx * 3.0 + p);")
        wall_seconds(1)
        return (wall_seconds(4) - wall_seconds(1)) / 3

    wall = write(round(500 / write(500)))
    with contextlib.closing(Window(str(file), "--size", "512x512")) as window:
        shown = window.wait_for(lambda frame: frame.shown_ms > 0).shown_ms
        print(f"shown time {shown:.0f} ms, wall clock {wall * 1e3:.0f} ms: "
              f"{abs(shown / wall / 1e3 - 1):.1%} apart (goal: 15%)")

    file.write_text(file.read_text().replace("void main() {", "uniform float time;\nvoid main() {")
                    .replace("+ p)", "+ p + time)"))
    with contextlib.closing(Window(str(file), "--size", "512x512")) as window:
        window.next_picture(0)
        drag = "mousemove 1250 350 click --repeat 4 --delay 10 4 mousedown 1".split()
        for i in range(1000):
            drag += ["mousemove", str(1250 + round(90 * math.sin(i / 20))),
                     str(350 + round(90 * math.cos(i / 20))), "sleep", "0.006"]
        start = time.monotonic()
        subprocess.run(["xdotool", *drag, "mouseup", "1"], check=True)
        end = time.monotonic()
        stamps = [frame.at for frame in list(window.frames.queue) if start < frame.at < end]
        longest = max(b - a for a, b in zip(stamps, stamps[1:]))
        print(f"panning beside that kernel: {len(stamps) / (end - start):.0f} frames a second, "
              f"longest gap {longest * 1e3:.0f} ms (goal: 20 a second)")


def idle_cost(_: Path) -> None:
    with contextlib.closing(Window("edge-filter")) as window:
        window.wait_for(lambda frame: frame.shown_ms > 0)
        time.sleep(3)
        before = window.cpu_seconds()
        time.sleep(10)
        print(f"idle in edge-filter: {(window.cpu_seconds() - before) / 10:.2%} of one core (goal: 2%), "
              f"{window.megabytes():.0f} MB (goal: 300 and its data)")


def reload_memory(folder: Path) -> None:
    file = folder / "memory.comp"
    save(file, 1000)
    with contextlib.closing(Window(str(file), "--size", "512x512")) as window:
        frame = window.next_picture(0)
        time.sleep(1.5)
        sizes = {}
        for reloads in range(1, 1001):
            save(file, 1000 + reloads)
            frame = window.next_picture(frame.picture)
            if reloads in (1, 100, 500, 1000):
                sizes[reloads] = window.megabytes()
    print("memory after reloads: " + ", ".join(f"{count}: {size:.0f} MB" for count, size in sizes.items()))


def main() -> None:
    measures = {each.__name__: each
                for each in (reload_latency, start_up, slow_kernel, idle_cost, reload_memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures, action="append")
    names = parser.parse_args().only or measures
    with scratch_desktop() as folder:
        for name in names:
            measures[name](folder)


if __name__ == "__main__":
    main()
