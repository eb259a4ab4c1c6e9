#!/usr/bin/env python3
"""Edits and switches lessons in one real window for a long time, and fails if anything keeps growing.

docs/testing.md gives the method.
"""

import argparse
import contextlib
import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from desktop import Failure, Turn, Window, add_desktop_options, children_of, private_desktop

Sample = dict[str, float]

# Each ends in a line that holds a number, so that every edit is a kernel that no cache has seen.
KERNELS = {
    "compute.comp": """#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8) writeonly uniform image2D picture;
buffer Values { float values[]; };
float seed();
void main() {
    values[gl_LocalInvocationIndex] = seed();
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(fract(gl_GlobalInvocationID / seed()), 1));
}
""",
    "fragment.frag": """float seed();
void mainImage(out vec4 colour, vec2 at) { colour = texture(iChannel0, at / seed()); }
""",
    "graph.hlsl": """RWTexture2D<float4> RenderTarget : register(u0);
struct Dot { uint2 at; };
float seed();
[Shader("node")] [NodeIsProgramEntry] [NodeLaunch("thread")]
void Entry([MaxRecords(1)] NodeOutput<Dot> Paint) {
    ThreadNodeOutputRecords<Dot> dot = Paint.GetThreadNodeOutputRecords(1);
    dot.Get().at = uint2(seed(), 7) % 200;
    dot.OutputComplete();
}
[Shader("node")] [NodeLaunch("thread")]
void Paint(ThreadNodeInputRecord<Dot> dot) { RenderTarget[dot.Get().at] = 1 / seed(); }
""",
    "opencl.cl": """float seed();
__kernel void scale(__global float* values) { values[get_global_id(0)] = get_global_id(0) * seed(); }
"""}
LAST_LINE = "float seed() {{ return {}.0f; }}"
# More than the spare programs that a worker keeps.
EDITS_IN_A_ROUND = 14
LESSONS_SHARE = 0.6
# Allocators keep some of what is freed, so memory is flat if it grows by less than this.
SLACK_MB, SLACK_SHARE = 4, 0.03


def measure(window: Window) -> Sample:
    sample: Sample = {}
    pid = window.pid()
    # The last lesson's worker may still be on its way out.
    window.wait_for(lambda _: len(children_of(pid)) == 1, "the old worker's end")
    window.catch_up()
    for who, each in (("window", pid), ("worker", children_of(pid)[0])):
        status = dict(line.split(":", 1) for line in Path(f"/proc/{each}/status").read_text().splitlines())
        sample[f"{who} resident MB"] = int(status["VmRSS"].split()[0]) * 1024 / 1e6
        sample[f"{who} threads"] = int(status["Threads"])
        sample[f"{who} descriptors"] = len(os.listdir(f"/proc/{each}/fd"))
        sample.update({f"{who} GL {kind}": count for kind, count in window.objects[each].items()})
    return sample


class User:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.numbers = itertools.count(1000)
        self.edits = self.switches = 0

    def press(self, *keys: str) -> None:
        self.window.send("key", "--delay", 2, *keys)

    def type(self, text: str) -> None:
        self.window.send("type", "--delay", 2, "--", text)

    def wait_until(self, states: tuple[str, ...], loads: int = 1) -> Turn:
        return self.window.wait_for(lambda turn: turn.loads >= loads and turn.state in states, states[0])

    def open(self, path: Path) -> None:
        self.press("ctrl+s", "ctrl+o")
        self.type(str(path))
        self.press("Return")
        self.window.wait_for(lambda turn: path.name in Path(turn.lesson).parts, f"{path.name} opening")
        if self.wait_until(("measuring", "settled", "playing")).state == "playing":
            self.press("F5")
        self.switches += 1

    def edit(self, typing: Callable[[], None], breaks: bool = False) -> None:
        loads = self.window.turn.loads
        typing()
        self.wait_until(("stale",) if breaks else ("measuring", "settled"), loads + 1)
        self.edits += 1

    def settle(self) -> Sample:
        self.wait_until(("settled",))
        return measure(self.window)

    def visit(self, lesson: Path) -> Sample:
        """Breaks the first kernel and mends it, which leaves the lesson as it was."""
        self.open(lesson)
        self.edit(lambda: self.press("ctrl+End", "bracketright"), breaks=True)
        self.edit(lambda: self.press("BackSpace"))
        return self.settle()

    def tour(self, lessons: list[Path]) -> Sample:
        samples = [self.visit(lesson) for lesson in lessons]
        return {name: statistics.mean(sample[name] for sample in samples) for name in samples[0]}

    def edit_round(self) -> Sample:
        def renumber() -> None:
            digits = str(next(self.numbers))
            self.press("ctrl+End", *["Left"] * len(".0f; }"), *["shift+Left"] * len(digits), *digits)

        self.edit(lambda: self.press("ctrl+End", "bracketright"), breaks=True)
        self.edit(lambda: self.press("BackSpace"))
        for _ in range(EDITS_IN_A_ROUND):
            self.edit(renumber)
        return self.settle()


def repeat(one_round: Callable[[], Sample], seconds: float) -> list[Sample]:
    """The first round fills the caches, and is left out. At least two follow."""
    end = time.monotonic() + seconds
    one_round()
    rounds: list[Sample] = []
    while len(rounds) < 2 or time.monotonic() < end:
        rounds.append(one_round())
    return rounds


def growing(rounds: list[Sample]) -> list[str]:
    """Compares the last third of the rounds with the first third."""
    third = max(1, len(rounds) // 3)
    names = []
    for name in rounds[0]:
        early, late = ([each[name] for each in part] for part in (rounds[:third], rounds[-third:]))
        if name.endswith("MB"):
            before = statistics.median(early)
            grew = statistics.median(late) - before > max(SLACK_MB, SLACK_SHARE * before)
        else:
            grew = min(late) > max(early)
        names += [name] * grew
    return names


def report(title: str, rounds: list[Sample]) -> bool:
    """True if all is flat."""
    grown = growing(rounds)
    print(f"{title}, {len(rounds)} rounds after the first:\n{'':26}{'first':>9}{'middle':>9}{'last':>9}")
    for name in rounds[0]:
        if any(each[name] for each in rounds):
            figures = "".join(f"{rounds[at][name]:9.1f}" for at in (0, len(rounds) // 2, -1))
            print(f"  {name:24}{figures}{'  GROWS' * (name in grown)}", flush=True)
    return not grown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--lessons", nargs="*", help="the lessons to go round (default: all)")
    parser.add_argument("--kernels", nargs="*", choices=KERNELS, default=list(KERNELS))
    add_desktop_options(parser)
    options = parser.parse_args()
    with private_desktop(options) as desktop:
        names = desktop.lessons() if options.lessons is None else options.lessons
        if len(names) == 1:
            parser.error("switching takes two lessons or more")
        lessons = [desktop.shipped / "lessons" / name for name in names]
        kernels = [desktop.write(name, (KERNELS[name] + LAST_LINE.format(9999)).encode())
                   for name in options.kernels]
        touring = options.minutes * 60 * (LESSONS_SHARE if lessons and kernels else bool(lessons))
        flat = True
        start = time.monotonic()
        flags = ["--scale", "1", "--window", "1280x720"]
        with contextlib.closing(Window(desktop, flags, "objects")) as window:
            user = User(window)
            try:
                window.catch_up()
                if lessons:
                    rounds = repeat(lambda: user.tour(lessons), touring)
                    flat &= report(f"Means over {len(lessons)} lessons", rounds)
                for kernel in kernels:
                    user.open(kernel)
                    rounds = repeat(user.edit_round, (options.minutes * 60 - touring) / len(kernels))
                    flat &= report(f"Editing {kernel.name} in one worker", rounds)
            except Failure as failure:
                sys.exit("\n".join([*window.log, f"FAILED: {failure}"]))
    minutes = (time.monotonic() - start) / 60
    print(f"{user.edits} edits and {user.switches} switches in {minutes:.1f} minutes: "
          f"{'flat' if flat else 'NOT FLAT'}.")
    sys.exit(not flat)


if __name__ == "__main__":
    main()
