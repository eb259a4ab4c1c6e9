#!/usr/bin/env python3
"""Clicks, drags and types at random in the real window, and fails on a crash, a hang or a GL error.

It has a screen of its own, and gpulab can write only in a temporary folder. See docs/testing.md.
"""

import argparse
import collections
import contextlib
import os
import shlex
import subprocess
import sys
import time

from desktop import Desktop, Failure, Quit, Window, add_desktop_options, private_desktop
from monkey_gestures import FIRST_SIZE, Monkey

FLAGS = ["--scale", "1", "--window", "{}x{}".format(*FIRST_SIZE)]


def prove_confinement(desktop: Desktop) -> None:
    outside = desktop.home.parent / "outside"
    outside.mkdir()
    outside.chmod(0o777)
    for folder in (desktop.home, outside):
        subprocess.run(desktop.confined("touch", folder / ".probe"), stderr=subprocess.DEVNULL)
    if not (desktop.home / ".probe").exists() or os.listdir(outside):
        sys.exit("The confinement does not work, so the monkey stays in.")


def prove_detector(desktop: Desktop) -> None:
    """The window and its worker each make one GL error on purpose, and both must be heard."""
    kernel = desktop.write("probe.comp", b"#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n")
    heard: set[str] = set()
    with contextlib.closing(Window(desktop, [str(kernel), *FLAGS], "provoke")) as window:
        with contextlib.suppress(Quit):
            while len(heard) < 2:
                try:
                    window.wait_for(lambda turn: turn.loads > 0, "the first load")
                    break
                except Failure as failure:
                    if not str(failure).startswith("gl error in process"):
                        raise
                    heard.add(str(failure).split()[4])
            window.catch_up()
            # A window that was killed would bring this kernel back.
            window.send("key", "ctrl+q")
            window.wait_for(lambda _: False, "quitting")
    if len(heard) < 2:
        sys.exit(f"A deliberate GL error was heard from only {len(heard)} of 2 processes.")


class Run:
    def __init__(self, desktop: Desktop, seed: int, verbose: bool) -> None:
        self.desktop = desktop
        self.verbose = verbose
        self.lessons = desktop.lessons()
        self.monkey = Monkey(seed, len(self.lessons))
        self.events = self.windows = self.received = 0
        self.opened: set[str] = set()
        self.states: collections.Counter[str] = collections.Counter()
        self.ended_workers: list[str] = []
        self.latest: collections.deque[str] = collections.deque(maxlen=20)

    def play(self, window: Window, events: int) -> None:
        window.wait_for(lambda turn: turn.loads > 0 or turn.state == "stale", "the first load")
        while self.events < events:
            for step in list(self.monkey.gesture()):
                self.latest.append(f"{self.events}: xdotool {shlex.join(map(str, step.words))}")
                if self.verbose:
                    print(self.latest[-1], flush=True)
                turn = window.send(*step.words)
                self.events += step.events
                self.states[turn.state] += step.events
                self.opened.add(turn.lesson)

    def one_window(self, events: int) -> bool:
        """Until the events are used up, or the monkey quits. False on a failure."""
        self.windows += 1
        self.monkey.size = FIRST_SIZE
        window = Window(self.desktop, [self.monkey.random.choice(self.lessons), *FLAGS], "1")
        try:
            with contextlib.closing(window), contextlib.suppress(Quit):
                self.play(window, events)
        except Failure as failure:
            print("The last steps:", *self.latest, "The window's log:", *window.log, sep="\n  ")
            print(f"FAILED after {self.events} events, in {window.turn.lesson}: {failure}", flush=True)
            return False
        finally:
            self.received += window.turn.events
            self.ended_workers += window.ended_workers
        # The window may have gone in the middle of a drag.
        subprocess.run(["xdotool", *"mouseup 1 mouseup 2 mouseup 3".split()], env=self.desktop.environment)
        return True

    def summary(self) -> str:
        states = ", ".join(f"{state} {count}" for state, count in self.states.most_common())
        return (f"{self.events} events in {self.windows} windows, which received {self.received} presses, "
                f"releases and moves.\nEvents by the lesson's state: {states}.\n"
                f"Lessons and kernels opened: {len(self.opened)}. "
                f"Workers that a kernel crashed: {len(self.ended_workers)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep-going", action="store_true", help="open a new window after a failure")
    parser.add_argument("--verbose", action="store_true", help="print each step")
    add_desktop_options(parser)
    options = parser.parse_args()
    failures = 0
    with private_desktop(options) as desktop:
        desktop.write("photo.jpg", (desktop.shipped / "assets/still-life.jpg").read_bytes())
        desktop.write("list.csv", b"3\n1\n4\n1\n5\n")
        prove_confinement(desktop)
        prove_detector(desktop)
        start = time.monotonic()
        run = Run(desktop, options.seed, options.verbose)
        while run.events < options.events and (failures == 0 or options.keep_going):
            failures += not run.one_window(options.events)
    print(f"Seed {options.seed}, {time.monotonic() - start:.0f} s: {run.summary()}")
    print(f"Crashes, hangs and GL errors: {failures}.")
    if failures == 0 and run.received < run.events:
        sys.exit("The events did not reach the window.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
