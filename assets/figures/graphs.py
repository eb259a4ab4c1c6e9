#!/usr/bin/env python3
"""Draws the figures of the work graph lessons."""
from drawing import BLUE, GREEN, GREY, LINE, ORANGE
from ladders import grid
from lettering import LetteredFigure


def records() -> None:
    figure = LetteredFigure(204)
    for y, name in ((22, "sender"), (102, "records"), (182, "receiver")):
        figure.text((56, y), name, LINE)
    sent = [0, 1, 3, 6, 7]
    for plot in range(8):
        figure.box((153 + 54 * plot, 23), (50, 44), BLUE if plot in sent else GREY, plot)
    for i, plot in enumerate(sent):
        x = 234 + 54 * i
        figure.arrow((153 + 54 * plot, 51), (x + (153 + 54 * plot - x) / 8, 82))
        figure.box((x, 102), (36, 32), ORANGE, plot)
        figure.arrow((x, 123), (x, 152))
        figure.box((x, 179), (50, 46), GREEN)
    figure.save("graph-records/records.png")


def launches() -> None:
    figure = LetteredFigure(196)
    for x, name in ((80, "thread"), (270, "broadcasting"), (470, "coalescing")):
        figure.text((x, 178), name, LINE)
    for i in (-1, 0, 1):
        figure.box((80 + 44 * i, 18), (36, 32), ORANGE)
        figure.arrow((80 + 44 * i, 40), (80 + 44 * i, 98))
        figure.box((80 + 44 * i, 114), (14, 14), BLUE)
        figure.arrow((270 + 10 * i, 40), (270 + 56 * i, 82))
        figure.box((470 + 44 * i, 18), (36, 32), ORANGE)
        figure.arrow((470 + 44 * i, 40), (470 + 14 * i, 82))
    figure.box((270, 18), (36, 32), ORANGE)
    for x in (210, 270, 330, 470):
        figure.frame((x - 24, 90), (x + 24, 138), LINE)
        grid(figure, (x - 18, 96), (2, 2), 18, lambda _x, _y: (BLUE, ""))
    figure.save("graph-rectangles/launches.png")


def classify() -> None:
    figure = LetteredFigure(170)
    pixels = [0, 1, 1, 2, 0, 3, 1, 0, 2, 1, 3, 0]
    colours = (BLUE, GREEN, ORANGE, GREY)
    grid(figure, (4, 0), (12, 1), 46, lambda i, _: (colours[pixels[i]], pixels[i]))
    for material, name in enumerate(("water", "grass", "rock", "snow")):
        figure.box((73 + 138 * material, 146), (122, 44), colours[material], name)
    for i, material in enumerate(pixels):
        figure.arrow((27 + 46 * i, 48), (40 + 138 * material + 6 * i, 118), colours[material])
    figure.save("graph-classify/sorting.png")


def recursion() -> None:
    figure = LetteredFigure(236)
    for level in range(4):
        y = 20 + 65 * level
        for i in range(2**level):
            x = 560 * (i + 0.5) / 2**level
            figure.box((x, y), (50, 36), BLUE if level < 3 else GREEN, 3 - level)
            for side in (-1, 1) if level < 3 else ():
                figure.arrow((x + 12 * side, y + 22), (x + side * (140 / 2**level - 8), y + 43))
    figure.save("graph-recursion/levels.png")


def sharing() -> None:
    figure = LetteredFigure(250)
    for group, (start, end) in enumerate(((4, 170), (4, 230), (180, 410), (240, 370))):
        y = 22 + 50 * (group % 2)
        figure.box(((start + end) / 2, y), (end - start, 40), ORANGE if group == 2 else BLUE,
                   f"group {group}")
    figure.arrow((416, 22), (446, 22))
    figure.box((504, 22), (104, 40), GREEN, "report")
    for x in (90, 305):
        figure.arrow((x, 98), (x, 130))
    figure.box((207, 156), (406, 40), GREY, "one shared record")
    figure.arrow((4, 202), (554, 202))
    figure.text((280, 228), "time", LINE)
    figure.save("graph-sync/last.png")


if __name__ == "__main__":
    records()
    launches()
    classify()
    recursion()
    sharing()
