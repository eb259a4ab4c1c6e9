"""A figure that can also write words."""
from drawing import GLYPHS, INK, Colour, Figure, Point, arc

BOWL = arc(2.8, 6.6, 2.8, 3.4, 0, 360)
ARCH = arc(2.5, 5.8, 2.5, 2.6, 180, 360) + [(5, 10)]


def stem(x: float, top: float = 3.2, bottom: float = 10) -> list[Point]:
    return [(x, top), (x, bottom)]


LETTERS: dict[str, list[list[Point]]] = GLYPHS | {
    "a": [BOWL, stem(5.6)],
    "b": [BOWL, stem(0, 0)],
    "c": [arc(3, 6.6, 3, 3.4, 45, 315)],
    "d": [BOWL, stem(5.6, 0)],
    "e": [[(0, 6.6)] + arc(2.8, 6.6, 2.8, 3.4, 360, 40)],
    "f": [[(1.2, 10)] + arc(3.2, 2, 2, 2, 180, 280), [(0, 3.4), (3.4, 3.4)]],
    "g": [BOWL, [(5.6, 3.2)] + arc(2.9, 10.6, 2.7, 2.6, 0, 150)],
    "h": [ARCH, stem(0, 0)],
    "i": [stem(0), stem(0, 0.3, 0.5)],
    "k": [stem(0, 0), [(4.4, 3.2), (0.4, 6.6), (4.6, 10)]],
    "l": [stem(0, 0)],
    "m": [stem(0), arc(2, 5.4, 2, 2.2, 180, 360) + [(4, 10)], arc(6, 5.4, 2, 2.2, 180, 360) + [(8, 10)]],
    "n": [ARCH, stem(0)],
    "o": [BOWL],
    "p": [BOWL, stem(0, 3.2, 13)],
    "r": [stem(0), arc(2.8, 6, 2.8, 2.8, 180, 280)],
    "s": [arc(2.3, 4.9, 2.2, 1.7, 330, 90) + arc(2.3, 8.3, 2.3, 1.7, 270, 520)],
    "t": [[(1.2, 1)] + arc(3, 8.2, 1.8, 1.8, 180, 75), [(0, 3.4), (3.4, 3.4)]],
    "u": [[(0, 3.2)] + arc(2.5, 7.4, 2.5, 2.6, 180, 0), stem(5)],
    "v": [[(0, 3.2), (2.6, 10), (5.2, 3.2)]],
    "w": [[(0, 3.2), (2, 10), (4, 3.6), (6, 10), (8, 3.2)]],
    "y": [[(0, 3.2), (2.7, 10)], [(5.2, 3.2), (1.6, 13)]],
    "z": [[(0, 3.2), (5, 3.2), (0, 10), (5, 10)]],
    "A": [[(0, 10), (3.5, 0), (7, 10)], [(1.2, 6.8), (5.8, 6.8)]],
    "B": [[(0, 4.7), (0, 0)] + arc(3, 2.35, 2.4, 2.35, 270, 450) + [(0, 4.7)]
          + arc(3.2, 7.35, 2.7, 2.65, 270, 450) + [(0, 10), (0, 4.7)]],
    "C": [arc(4.2, 5, 4.2, 5, 45, 315)],
    " ": [],
}


class LetteredFigure(Figure):
    def text(self, centre: Point, text: str, colour: Colour = INK) -> None:
        scale, gap = 1.9, 2.5
        widths = [max((x for stroke in LETTERS[letter] for x, _ in stroke), default=2) for letter in text]
        left = centre[0] - scale * (sum(widths) + gap * (len(text) - 1)) / 2
        for letter, width in zip(text, widths):
            for stroke in LETTERS[letter]:
                self.line([(left + scale * x, centre[1] + scale * (y - 5)) for x, y in stroke], colour, 1.3)
            left += scale * (width + gap)
