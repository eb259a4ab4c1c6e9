"""What the monkey does. The steps follow from the seed alone, never from what is on the screen."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from desktop import SCREEN

FIRST_SIZE = (1280, 720)

SHORTCUTS = """F1 F2 shift+F2 F3 F4 F5 shift+F5 ctrl+F5 F6 F7 shift+F7 F8 F9 shift+F9 F10 F11 shift+F11
    ctrl+F11 ctrl+Return ctrl+shift+Return ctrl+Next ctrl+Prior alt+Next alt+Prior ctrl+l ctrl+s ctrl+r
    ctrl+Tab ctrl+shift+Tab ctrl+w ctrl+f ctrl+h ctrl+g ctrl+k ctrl+space ctrl+t ctrl+shift+w ctrl+shift+t
    ctrl+1 ctrl+2 ctrl+3 ctrl+4 ctrl+5 ctrl+6 ctrl+equal ctrl+minus ctrl+0 ctrl+shift+f ctrl+j ctrl+m
    ctrl+shift+m ctrl+shift+i ctrl+b ctrl+shift+b ctrl+shift+a ctrl+shift+x ctrl+shift+d alt+Right alt+Left
    alt+End alt+Home alt+shift+Right alt+shift+Left alt+shift+End""".split()
EDITING_KEYS = """Left Right Up Down Home End Prior Next shift+Left shift+Down shift+End ctrl+Left ctrl+Right
    ctrl+shift+Right ctrl+Home ctrl+End BackSpace Delete ctrl+BackSpace ctrl+Delete Return Tab shift+Tab
    ctrl+a ctrl+c ctrl+x ctrl+v ctrl+z ctrl+z ctrl+y ctrl+d ctrl+slash alt+Up alt+Down Insert""".split()
WORDS = ["0", "1", "7", "-1", "0.5", "99999", "1e38", "nan", " ", ";", "{", "}", "(", ")", "[i]", '"', "/*",
         "*/", "//", "#", "%s", "##", "\\", "gl_", "vec", "uint ", "for(;;)", "return;", "barrier();", "é",
         "λ", "漢", "#include", "printf(", ".x"]
COMMANDS = ["reset the lesson", "reset this file", "forget", "link zoom", "overlays", "reset the layout",
            "loop guard", "weakest", "opengl 4.5", "render size", "open file", "task", "open recent",
            "inspect", "nan", "present with", "continue", "copy", "replace", "debug", "graph", "quit", ""]
# Each dialogue's key, with names that suit it.
DIALOGUES = {"ctrl+o": ["a.comp", "probe.comp", "mine", "photo.jpg"],
             "ctrl+n": [""], "ctrl+shift+n": ["mine"],
             "ctrl+shift+l": ["mine", "yours"], "ctrl+shift+s": ["a.comp"],
             "ctrl+i": ["photo.jpg", "list.csv", "out.npy", "out.png"], "F12": ["out.png"],
             "shift+F12": ["out.jpg"], "ctrl+F12": ["out.png", "out.exr"],
             "ctrl+e": ["out.npy", "out.csv", "out.png", "out.bin"], "ctrl+shift+e": ["out.csv"],
             "ctrl+shift+g": ["3"], "ctrl+shift+h": ["out.html"]}
ODD_NAMES = ["", "..", "no/such", "é 漢.png", "x", ".csv"]


@dataclass
class Step:
    """One call of xdotool. A keystroke, click, wheel notch, drag or resize is one event."""

    words: list[str | int]
    events: int = 1


Steps = Iterator[Step]


def press(*keys: str) -> Step:
    return Step(["key", "--delay", 2, *keys], len(keys))


def type_text(text: str) -> Step:
    return Step(["type", "--delay", 2, "--", text], len(text))


class Monkey:
    def __init__(self, seed: int, lessons: int) -> None:
        self.random = random.Random(seed)
        self.lessons = lessons
        self.size = FIRST_SIZE
        self.pointer = (0, 0)

    def gesture(self) -> Steps:
        weights: dict[Callable[[], Steps], float] = {
            self.click: 26, self.choose: 12, self.drag: 12, self.wheel: 5, self.shortcut: 16, self.edit: 4,
            self.write: 3, self.undo: 0.7, self.escape: 7, self.menu: 5, self.palette: 1.2, self.dialogue: 2,
            self.resize: 2, self.switch_lesson: 1.2}
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def move_to(self, x: float, y: float) -> list[str | int]:
        self.pointer = (min(max(round(x), 0), SCREEN[0] - 1), min(max(round(y), 0), SCREEN[1] - 1))
        return ["mousemove", *self.pointer]

    def move_by(self, reach: int) -> list[str | int]:
        return self.move_to(*(at + self.random.uniform(-reach, reach) for at in self.pointer))

    def aim(self) -> list[str | int]:
        """Controls crowd into the bars at the top, and the views' half has the most to offer."""
        between, (width, height) = self.random.uniform, self.size
        return self.move_to(*self.random.choice([
            (between(0, width), between(0, height)), (between(0, width), between(0, height)),
            (between(0.58, 1) * width, between(0, height)), (between(0.58, 1) * width, between(38, 62)),
            (between(0, width), between(5, 95)), (between(0, 0.22) * width, between(0.7, 1) * height)]))

    def holding(self, words: list[str | int]) -> list[str | int]:
        key = self.random.choice(["shift", "shift", "ctrl", "alt", *[""] * 14])
        return ["keydown", "--delay", 0, key, *words, "keyup", "--delay", 0, key] if key else words

    def clicks(self, button: int, count: int) -> Step:
        return Step(self.holding(self.aim() + ["mousedown", button, "mouseup", button] * count), count)

    def click(self) -> Steps:
        yield self.clicks(self.random.choice([1] * 8 + [2, 3, 3]), self.random.choice([1] * 8 + [2, 2, 3]))

    def wheel(self) -> Steps:
        yield self.clicks(self.random.choice([4, 4, 4, 5, 5, 6, 7]), self.random.randint(1, 9))

    def click_below(self, reach: int) -> Steps:
        x, y = self.pointer
        across, down = self.random.uniform(-40, 130), self.random.uniform(20, reach)
        yield Step(self.move_to(x + across, y + down) + ["mousedown", 1, "mouseup", 1])

    def choose(self) -> Steps:
        """Clicks whatever the first click may have opened."""
        yield self.clicks(1, 1)
        for _ in range(self.random.randint(1, 3)):
            yield from self.click_below(140)

    def menu(self) -> Steps:
        yield Step(self.move_to(self.random.uniform(8, 380), 17) + ["mousedown", 1, "mouseup", 1])
        yield from self.click_below(420)

    def drag(self) -> Steps:
        button = self.random.choice([1] * 6 + [2, 3])
        yield Step(self.holding(self.aim() + ["mousedown", button]))
        for _ in range(self.random.randint(1, 2)):
            yield Step(self.move_by(self.random.choice([10, 100, 900])), 0)
        if self.random.random() < 0.1:
            yield from self.shortcut()
        yield Step(["mouseup", button], 0)

    def shortcut(self) -> Steps:
        yield press(*self.random.choices(SHORTCUTS, k=self.random.choice([1, 1, 1, 3])))

    def edit(self) -> Steps:
        yield press(*self.random.choices(EDITING_KEYS, k=self.random.randint(1, 6)))

    def write(self) -> Steps:
        yield type_text("".join(self.random.choices(WORDS, k=self.random.randint(1, 2))))

    def undo(self) -> Steps:
        yield press(*["ctrl+z"] * 10)

    def escape(self) -> Steps:
        yield press(self.random.choice(["Escape", "Escape", "Escape", "Return"]))

    def palette(self) -> Steps:
        yield press("ctrl+p")
        yield type_text(self.random.choice(COMMANDS))
        yield press(*["Down"] * self.random.choice([0, 0, 1, 3]), "Return")

    def dialogue(self) -> Steps:
        key = self.random.choice(list(DIALOGUES))
        yield press(key)
        if self.random.random() < 0.8:
            yield type_text(self.random.choice(DIALOGUES[key] if self.random.random() < 0.85 else ODD_NAMES))
            yield press(*["Return"] * self.random.randint(1, 2))

    def resize(self) -> Steps:
        tiny = (self.random.randint(1, 400), self.random.randint(1, 300))
        any_size = (self.random.randint(400, SCREEN[0]), self.random.randint(300, SCREEN[1]))
        for size in self.random.choice([[FIRST_SIZE], [any_size], [tiny, FIRST_SIZE]]):
            self.size = size
            yield Step(["search", "--onlyvisible", "--class", "gpulab", "windowsize", *size])
            yield from self.click()
            yield from self.shortcut()

    def switch_lesson(self) -> Steps:
        """Mostly to a lesson that works, since a broken one has little to show."""
        yield press("Escape", "Escape", "ctrl+0", "ctrl+p")
        yield type_text(f"lesson {self.random.randint(1, self.lessons)}")
        yield press("Return", "Return")
        if self.random.random() < 0.7:
            yield press("ctrl+p")
            yield type_text("reset les")
            yield press("Return")
