#!/usr/bin/env python3
"""Draws the figures of geometry-amplify and geometry-layers."""
import math
from collections.abc import Sequence
from itertools import accumulate

from drawing import BLUE, GREEN, GREY, LINE, ORANGE, Colour, Point
from lettering import LetteredFigure


def triangle(figure: LetteredFigure, corners: Sequence[Point], colour: Colour) -> None:
    """The corners run anticlockwise."""
    edges = list(zip(corners, [*corners[1:], corners[0]]))
    across, down = zip(*corners)
    figure.fill((min(across), min(down)), (max(across), max(down)), colour, lambda x, y: max(
        ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / math.hypot(bx - ax, by - ay)
        for (ax, ay), (bx, by) in edges))


def dot(figure: LetteredFigure, centre: Point, radius: float, colour: Colour, label: object = "") -> None:
    figure.line([centre, centre], colour, radius)
    figure.text(centre, str(label))


def amplify() -> None:
    figure = LetteredFigure(190)
    for i, (name, colour) in enumerate([("faint", GREY), ("plain", ORANGE), ("bright", BLUE)]):
        x = 96 + 176 * i
        figure.text((x, 14), name, LINE)
        dot(figure, (x, 52), 8, colour)
        figure.arrow((x, 72), (x, 108))
        for half_x, half_y in [(32, 32), (90, 8)][:i]:
            figure.frame((x - half_x, 152 - half_y), (x + half_x, 152 + half_y), colour)
            figure.line([(x - half_x, 152 - half_y), (x + half_x, 152 + half_y)], colour)
    figure.text((96, 152), "nothing", LINE)
    figure.save("geometry-amplify/amplify.png")


def strip() -> None:
    figure = LetteredFigure(190)
    corners = [(40, 166), (182, 166), (40, 24), (182, 24)]
    for row, (order, colour) in enumerate([((0, 1, 2), BLUE), ((2, 1, 3), ORANGE)]):
        triangle(figure, [corners[k] for k in order], colour)
        for i, k in enumerate(order):
            figure.box((314 + 42 * (3 * row + i), 95), (38, 44), colour, k)
    for k, corner in enumerate(corners):
        dot(figure, corner, 20, GREY, k)
    figure.arrow((212, 95), (276, 95))
    figure.text((419, 46), "captured", LINE)
    figure.save("geometry-amplify/strip.png")


def places() -> None:
    sizes, colours = [6, 0, 12, 6], [BLUE, GREY, ORANGE, GREEN]
    figure = LetteredFigure(196)
    for y, name in ((22, "sizes"), (72, "starts"), (172, "vertices")):
        figure.text((56, y), name, LINE)
    for i, (size, start, colour) in enumerate(zip(sizes, accumulate(sizes, initial=0), colours)):
        x = 176 + 108 * i
        figure.box((x, 22), (100, 40), colour, size)
        figure.box((x, 72), (100, 40), colour, start)
        for place in range(start, start + size):
            figure.box((134 + 17.7 * place, 172), (15, 40), colour)
        if size:
            figure.arrow((x, 97), (134 + 17.7 * start, 146))
    figure.save("geometry-amplify/places.png")


def invocations() -> None:
    figure = LetteredFigure(236)
    triangle(figure, [(14, 150), (104, 150), (59, 72)], ORANGE)
    for run in range(3):
        y = 38 + 80 * run
        figure.arrow((112, 98 + 20 * run), (176, y))
        figure.box((236, y), (104, 44), BLUE, f"run {run}")
        figure.arrow((296, y), (352, y))
        figure.box((404, y), (84, 72), GREY)
        triangle(figure, [(376, y + 26 - 8 * run), (432, y + 26 - 8 * run), (404, y - 26 + 8 * run)], ORANGE)
        figure.text((504, y), f"layer {run}", LINE)
    figure.save("geometry-layers/invocations.png")


def number() -> None:
    figure = LetteredFigure(116)
    for i, (name, colour) in enumerate([("the draw", GREY), ("geometry", BLUE), ("fragment", GREY)]):
        figure.box((72 + 208 * i, 60), (136, 52), colour, name)
    for x, giver in ((176, "given"), (384, "by you")):
        figure.arrow((x - 30, 60), (x + 30, 60))
        figure.box((x, 22), (40, 40), ORANGE, 7)
        figure.text((x, 100), giver, LINE)
    figure.save("geometry-layers/number.png")


if __name__ == "__main__":
    amplify()
    strip()
    places()
    invocations()
    number()
