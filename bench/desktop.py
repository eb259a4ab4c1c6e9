"""A screen, a home folder and a copy of gpulab that belong to one script, and the window on that screen."""

import argparse
import collections
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import confinement

BUILD = Path(__file__).resolve().parent.parent / "build"
SCREEN = (1600, 900)
SKIPPED = 77
# Signs of a fault that need not end the window, since they may come from a worker.
ALARMS = ("gl error", "gpulab: error", "Assertion", "terminate called", "Sanitizer", "runtime error:")


class Failure(Exception):
    """gpulab did what it must not."""


class Quit(Exception):
    """The window closed in good order."""


@contextlib.contextmanager
def virtual_screen() -> Iterator[str]:
    """Gives the value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
               "{}x{}x24".format(*SCREEN)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Desktop:
    """gpulab runs from a copy, which nobody can read wherever the checkout lies, and writes only `home`."""

    def __init__(self, folder: Path, display: str, options: argparse.Namespace) -> None:
        self.under: list[str] = shlex.split(options.under)
        self.shipped = folder / "gpulab"
        self.program = self.shipped / "bin/gpulab"
        self.program.parent.mkdir(parents=True)
        shutil.copy(options.program, self.program)
        for name in ("assets", "docs", "lessons", "shaders"):
            shutil.copytree(BUILD.parent / name, self.shipped / name)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755 if path.is_dir() or path == self.program else 0o644)
        self.home = folder / "home"
        self.home.mkdir(0o700)
        os.chown(self.home, *confinement.account())
        # The XDG folders follow HOME.
        self.environment = {"DISPLAY": display, "HOME": str(self.home), "TMPDIR": str(self.home),
                            "PATH": os.defpath, "LANG": "C.UTF-8", "LIBGL_ALWAYS_SOFTWARE": "1",
                            **{name: value for name, value in os.environ.items() if "SAN_OPTIONS" in name}}

    def confined(self, *command: str | Path) -> list[str]:
        return [sys.executable, confinement.__file__, str(self.home), *map(str, command)]

    def write(self, name: str, contents: bytes) -> Path:
        """Call it before a window opens."""
        file = self.home / name
        file.write_bytes(contents)
        os.chown(file, *confinement.account())
        return file

    def lessons(self) -> list[str]:
        listing = subprocess.check_output(self.confined(self.program, "list", "--json"), env=self.environment)
        return [lesson["name"] for lesson in json.loads(listing)]


def add_desktop_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--program", type=Path, default=BUILD / "gpulab")
    parser.add_argument("--under", default="", metavar="COMMAND",
                        help="such as 'gdb -batch -return-child-result -ex run -ex bt -ex echo --args'")


@contextlib.contextmanager
def private_desktop(options: argparse.Namespace) -> Iterator[Desktop]:
    if confinement.landlock_version() == 0:
        print("Not run: this kernel has no Landlock, which keeps stray clicks away from your files.")
        sys.exit(SKIPPED)
    with tempfile.TemporaryDirectory(prefix="gpulab-") as folder, virtual_screen() as display:
        yield Desktop(Path(folder), display, options)


def children_of(pid: int) -> list[int]:
    children: list[int] = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(OSError):  # The thread has just ended.
            children += map(int, (task / "children").read_text().split())
    return children


@dataclass
class Turn:
    """The window's state after a turn of its loop, from its GPULAB_TRACE=input line."""

    at: float = 0
    events: int = 0
    loads: int = 0
    state: str = ""
    lesson: str = ""


class Window:
    PATIENCE = 90

    def __init__(self, desktop: Desktop, arguments: list[str], gl_debug: str) -> None:
        self.desktop = desktop
        self.turn = Turn()
        self.alarms: list[str] = []
        self.ended_workers: list[str] = []
        self.objects: dict[int, dict[str, int]] = {}
        self.log: collections.deque[str] = collections.deque(maxlen=80)
        self._news = threading.Condition()
        self._process = subprocess.Popen(
            desktop.confined(*desktop.under, desktop.program, "--device", "software", *arguments),
            env={**desktop.environment, "GPULAB_TRACE": "input", "GPULAB_GL_DEBUG": gl_debug},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
            start_new_session=True)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            words = line.split()
            with self._news:
                if line.startswith("handled "):
                    self.turn = Turn(float(words[1]), int(words[3]), int(words[5]), words[7],
                                     " ".join(words[9:]))
                elif line.startswith("gl objects "):
                    self.objects[int(words[4][:-1])] = dict(zip(words[5::2], map(int, words[6::2])))
                elif not line.startswith(("presented ", "[New Thread", "[Thread", "[Detaching")):
                    self.log.append(line.rstrip())
                    # A kernel may well crash its worker, but nothing else may.
                    if line.startswith("worker ended") and "while running" in line:
                        self.ended_workers.append(line.strip())
                    elif line.startswith("worker ended") or any(alarm in line for alarm in ALARMS):
                        self.alarms.append(line.strip())
                self._news.notify()

    def pid(self) -> int:
        return children_of(self._process.pid)[0] if self.desktop.under else self._process.pid

    def wait_for(self, wanted: Callable[[Turn], bool], what: str) -> Turn:
        """Also raises whatever has gone wrong meanwhile."""
        deadline = time.monotonic() + self.PATIENCE
        while self._process.poll() is None and time.monotonic() < deadline:
            with self._news:
                if self.alarms:
                    raise Failure(self.alarms.pop(0))
                if wanted(self.turn):
                    return self.turn
                self._news.wait(0.1)
        hung = self._process.poll() is None
        if hung:
            os.kill(self.pid(), signal.SIGABRT)
        status = self._process.wait(self.PATIENCE)
        self._reader.join(self.PATIENCE)
        if hung:
            raise Failure(f"no sign for {self.PATIENCE} s of {what}; the last was {self.turn}")
        if status != 0 or self.alarms:
            raise Failure(f"the window ended with status {status}")
        raise Quit

    def catch_up(self) -> Turn:
        """Waits until the window has handled every event so far."""
        sent = time.monotonic()
        return self.wait_for(lambda turn: turn.at > sent, "the window")

    def send(self, *words: str | int) -> Turn:
        """Takes xdotool's words. If that finds no window, waiting tells why."""
        subprocess.run(["xdotool", *map(str, words)], env=self.desktop.environment, stderr=subprocess.DEVNULL)
        return self.catch_up()

    def close(self) -> None:
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._reader.join(self.PATIENCE)
