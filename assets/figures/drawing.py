"""Boxes, arrows and numbers on a clear ground, in colours that suit dark and light themes."""
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

Colour = tuple[int, int, int]
Point = tuple[float, float]

WIDTH = 560
INK = (24, 28, 36)
LINE = (128, 136, 150)
GREY = (196, 202, 212)
BLUE = (122, 176, 250)
ORANGE = (250, 180, 90)
GREEN = (130, 212, 150)


def arc(x: float, y: float, across: float, down: float, start: int, end: int) -> list[Point]:
    """Part of an ellipse. Angles are in degrees, clockwise from the right."""
    angles = (math.radians(start + (end - start) * i / 16) for i in range(17))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def turned(stroke: list[Point]) -> list[Point]:
    return [(6 - x, 10 - y) for x, y in stroke]


SIX = arc(5, 6.5, 5, 6.5, 270, 180) + arc(3, 7, 3, 3, 180, 540)
# The strokes of each character, in a cell 6 wide and 10 high.
GLYPHS: dict[str, list[list[Point]]] = {
    "0": [arc(3, 5, 3, 5, 0, 360)],
    "1": [[(1, 2), (3.5, 0), (3.5, 10)]],
    "2": [arc(3, 2.8, 2.8, 2.8, 190, 395) + [(0, 10), (6, 10)]],
    "3": [arc(2.8, 2.4, 2.7, 2.4, 200, 450), arc(2.8, 7.4, 3, 2.6, 270, 520)],
    "4": [[(4.6, 10), (4.6, 0), (0, 7), (6.4, 7)]],
    "5": [[(5.5, 0), (1, 0)] + arc(2.8, 6.8, 3.1, 3.2, 225, 510)],
    "6": [SIX],
    "7": [[(0, 0), (6, 0), (2, 10)]],
    "8": [arc(3, 2.3, 2.5, 2.3, 0, 360), arc(3, 7.3, 3, 2.7, 0, 360)],
    "9": [turned(SIX)],
    "-": [[(1.5, 5.5), (5.5, 5.5)]],
}


class Figure:
    def __init__(self, height: int) -> None:
        self.height = height
        self.pixels = [(*LINE, 0.0)] * (WIDTH * height)

    def fill(self, low: Point, high: Point, colour: Colour,
             distance: Callable[[float, float], float]) -> None:
        """Paints where the distance is negative."""
        for y in range(max(int(low[1]) - 1, 0), min(int(high[1]) + 2, self.height)):
            for x in range(max(int(low[0]) - 1, 0), min(int(high[0]) + 2, WIDTH)):
                # A few levels of coverage look as smooth as many, and make smaller files.
                cover = round(4 * min(0.5 - distance(x + 0.5, y + 0.5), 1)) / 4
                if cover > 0:
                    *old, below = self.pixels[y * WIDTH + x]
                    alpha = cover + below * (1 - cover)
                    r, g, b = (round(was + (now - was) * cover / alpha) for was, now in zip(old, colour))
                    self.pixels[y * WIDTH + x] = (r, g, b, alpha)

    def line(self, points: Sequence[Point], colour: Colour = LINE, radius: float = 1.5) -> None:
        for (ax, ay), (bx, by) in zip(points, points[1:]):
            def distance(x: float, y: float) -> float:
                along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax)**2 + (by - ay)**2 + 1e-9)
                along = min(max(along, 0), 1)
                return math.hypot(x - ax - (bx - ax) * along, y - ay - (by - ay) * along) - radius
            self.fill((min(ax, bx) - radius, min(ay, by) - radius),
                      (max(ax, bx) + radius, max(ay, by) + radius), colour, distance)

    def arrow(self, start: Point, end: Point, colour: Colour = LINE) -> None:
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        left, right = ((end[0] - 10 * math.cos(angle + turn), end[1] - 10 * math.sin(angle + turn))
                       for turn in (-0.45, 0.45))
        self.line([start, end], colour)
        self.line([left, end, right], colour)

    def frame(self, low: Point, high: Point, colour: Colour) -> None:
        self.line([low, (high[0], low[1]), high, (low[0], high[1]), low], colour, 2)

    def text(self, centre: Point, text: str, colour: Colour = INK) -> None:
        scale, advance = 1.9, 8.6
        left = centre[0] - scale * (advance * (len(text) - 1) + 6) / 2
        for i, character in enumerate(text):
            for stroke in GLYPHS[character]:
                self.line([(left + scale * (advance * i + x), centre[1] + scale * (y - 5))
                           for x, y in stroke], colour, 1.3)

    def box(self, centre: Point, size: Point, colour: Colour, label: object = "") -> None:
        (cx, cy), half_x, half_y, corner = centre, size[0] / 2, size[1] / 2, 4
        self.fill((cx - half_x, cy - half_y), (cx + half_x, cy + half_y), colour,
                  lambda x, y: math.hypot(max(abs(x - cx) - half_x + corner, 0),
                                          max(abs(y - cy) - half_y + corner, 0)) - corner)
        self.text(centre, str(label))

    def save(self, *paths: str) -> None:
        """Takes paths below the lessons folder."""
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        rows = bytearray()
        for i, (r, g, b, alpha) in enumerate(self.pixels):
            rows += bytes([0] * (i % WIDTH == 0) + [r, g, b, round(255 * alpha)])
        header = struct.pack(">II5B", WIDTH, self.height, 8, 6, 0, 0, 0)
        png = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows, 9))
               + chunk(b"IEND"))
        for path in paths:
            (Path(__file__).resolve().parents[2] / "lessons" / path).write_bytes(png)
