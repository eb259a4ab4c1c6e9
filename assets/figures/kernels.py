#!/usr/bin/env python3
"""Draws the figures of first-kernel, game-of-life, histogram, bug-hunt and the later ladders."""
from collections.abc import Sequence

from drawing import BLUE, GREEN, GREY, LINE, ORANGE, Colour
from ladders import grid
from lettering import LetteredFigure


def column(index: int) -> float:
    """The middle of one of eight boxes, which stand in two groups after a label."""
    return 146 + 53 * index + 12 * (index // 4)


def strip(figure: LetteredFigure, y: float, name: str, labels: Sequence[object],
          colours: Sequence[Colour]) -> None:
    figure.text((56, y), name, LINE)
    for i, (label, colour) in enumerate(zip(labels, colours)):
        figure.box((column(i), y), (47, 40), colour, label)


def first_kernel() -> None:
    values = [7, 2, 9, 4, 6, 3, 8, 5]
    doubled = [2 * value for value in values]
    figure = LetteredFigure(204)
    strip(figure, 22, "values", values, [GREY] * 8)
    strip(figure, 102, "thread", range(8), [BLUE] * 8)
    strip(figure, 182, "doubled", doubled, [GREEN] * 8)
    for i in range(8):
        for y in (46, 126):
            figure.arrow((column(i), y), (column(i), y + 31))
    figure.save("first-kernel/threads.png")

    figure = LetteredFigure(144)
    strip(figure, 22, "group", [], [])
    for group in range(2):
        figure.box((column(4 * group) + 79.5, 22), (206, 40), (GREY, ORANGE)[group], group)
    strip(figure, 72, "seat", [i % 4 for i in range(8)], [ORANGE if i == 5 else GREY for i in range(8)])
    strip(figure, 122, "thread", range(8), [ORANGE if i == 5 else BLUE for i in range(8)])
    figure.save("first-kernel/groups.png")

    figure = LetteredFigure(164)
    strip(figure, 22, "thread", range(8), [BLUE] * 5 + [ORANGE] * 3)
    strip(figure, 102, "doubled", doubled[:5] + [-1] * 3, [GREEN] * 5 + [GREY] * 3)
    for i in range(8):
        figure.arrow((column(i), 46), (column(i), 77), LINE if i < 5 else ORANGE)
    figure.text((column(2), 146), "ours", LINE)
    figure.text((column(6), 146), "not ours", LINE)
    figure.save("first-kernel/guard.png")


def life() -> None:
    figure = LetteredFigure(254)
    for i, (cells, fate) in enumerate([({0, 2, 7}, "born"), ({3, 4, 8}, "survives"),
                                       ({1, 2, 4, 5, 6}, "dies")]):
        x = 96 + 184 * i
        grid(figure, (x - 66, 2), (3, 3), 44, lambda u, v:
             (GREEN if 3 * v + u in cells else GREY, len(cells - {4}) if u == v == 1 else ""))
        figure.arrow((x, 138), (x, 168))
        figure.box((x, 194), (40, 40), GREY if fate == "dies" else GREEN)
        figure.text((x, 236), fate, LINE)
    figure.save("game-of-life/rule.png")

    figure = LetteredFigure(170)
    for board in range(2):
        figure.text((56, 62 + 84 * board), f"board {board}", LINE)
    figure.text((340, 14), "generation", LINE)
    for generation in range(4):
        x, board = 166 + 116 * generation, generation % 2
        figure.box((x, 62 + 84 * board), (64, 44), GREEN, generation)
        figure.box((x, 146 - 84 * board), (64, 44), GREY)
        if generation < 3:
            figure.arrow((x + 36, 82 + 44 * board), (x + 80, 126 - 44 * board))
    figure.save("game-of-life/ping-pong.png")


def histogram() -> None:
    figure = LetteredFigure(204)
    for y, name in ((22, "thread 0"), (102, "the bin"), (182, "thread 1")):
        figure.text((60, y), name, LINE)
    for i, count in enumerate((7, 7, 8, 8)):
        figure.box((180 + 108 * i, 102), (102, 40), ORANGE if i == 3 else GREY, count)
    for x, y, side in ((180, 22, -1), (288, 182, 1)):
        figure.arrow((x, 102 + 24 * side), (x, y - 25 * side))
        figure.box((x, y), (102, 40), BLUE, "read 7")
        figure.arrow((x + 56, y), (x + 158, y))
        figure.box((x + 216, y), (106, 40), BLUE, "write 8")
        figure.arrow((x + 216, y - 24 * side), (x + 216, 102 + 25 * side))
    figure.save("histogram/race.png")

    figure = LetteredFigure(224)
    groups = [[2, 0, 2, 2, 1], [1, 2, 0, 0, 2]]
    for y, name in ((22, "values"), (106, "tallies"), (200, "bins")):
        figure.text((48, y), name, LINE)
    for x, values in zip((216, 450), groups):
        grid(figure, (x - 105, 1), (5, 1), 42, lambda i, _: (BLUE, values[i]))
        for i, value in enumerate(values):
            figure.arrow((x + 42 * (i - 2), 44), (x + 42 * (value - 1) + 4 * (i - 2), 82))
        grid(figure, (x - 63, 85), (3, 1), 42, lambda i, _: (ORANGE, values.count(i)))
        figure.arrow((x, 132), (333 + (x - 333) / 3, 174))
    grid(figure, (270, 179), (3, 1), 42, lambda i, _: (GREEN, sum(values.count(i) for values in groups)))
    figure.save("histogram/tallies.png")

    figure = LetteredFigure(140)
    colours = (BLUE, ORANGE, GREEN, GREY)
    grid(figure, (4, 52), (12, 1), 46, lambda i, _: (colours[i % 4], i))
    for lap in range(3):
        x = 27 + 184 * lap
        figure.text((x + 69, 120), f"round {lap + 1}", LINE)
        if lap < 2:
            figure.line([(x + 6, 50), (x + 30, 14), (x + 154, 14)], BLUE)
            figure.arrow((x + 154, 14), (x + 178, 49), BLUE)
    figure.save("histogram/stride.png")


def matrices(path: str, size: int) -> None:
    """A to the left of C, and B above it, with what a square of C needs of each."""
    figure = LetteredFigure(372)
    mine = range(2, 2 + size)

    def term(p: int) -> Colour:
        return ORANGE if size > 1 and p // size == 1 else BLUE

    grid(figure, (56, 230), (6, 4), 35, lambda x, y: (term(x) if y in mine else GREY, ""))
    grid(figure, (290, 0), (6, 6), 35, lambda x, y: (term(y) if x in mine else GREY, ""))
    grid(figure, (290, 230), (6, 4), 35, lambda x, y: (GREEN if x in mine and y in mine else GREY, ""))
    for place, name in (((32, 300), "A"), ((524, 105), "B"), ((524, 300), "C")):
        figure.text(place, name, LINE)
    figure.arrow((62, 210), (230, 210))
    figure.arrow((270, 6), (270, 174))
    figure.text((256, 198), "k", LINE)
    figure.save(path)


def matrix_multiply() -> None:
    matrices("matrix-multiply/product.png", 1)
    matrices("matrix-multiply/tiles.png", 2)
    figure = LetteredFigure(244)
    down, across = (2, 1, 3, 5), (4, 2, 1, 3)
    grid(figure, (160, 58), (1, 4), 46, lambda _, y: (BLUE, down[y]))
    grid(figure, (218, 0), (4, 1), 46, lambda x, _: (BLUE, across[x]))
    grid(figure, (218, 58), (4, 4), 46, lambda x, y: (GREEN, down[y] * across[x]))
    figure.text((100, 150), "from A", LINE)
    figure.text((462, 23), "from B", LINE)
    figure.save("matrix-multiply/block.png")


def bug_hunt() -> None:
    figure = LetteredFigure(204)
    rows = [("writer", [0, *range(7)], BLUE), ("tile", [0, 7, 2, 9, 4, 6, 3, 8], GREY),
            ("reader", list(range(8)), BLUE)]
    for row, (name, labels, colour) in enumerate(rows):
        y = 22 + 80 * row
        figure.text((56, y), name, LINE)
        for i, label in enumerate(labels):
            x = 146 + 54 * i
            figure.box((x, y), (47, 40), ORANGE if i == 1 else colour, label)
            if row < 2:
                figure.arrow((x, y + 24), (x, y + 55), ORANGE if i == 1 else LINE)
    figure.save("bug-hunt/race.png")


def transpose() -> None:
    figure = LetteredFigure(190)
    for x, name, lanes in [(30, "along a row", {(u, 0) for u in range(4)}),
                           (306, "down a column", {(0, v) for v in range(4)})]:
        grid(figure, (x, 2), (6, 4), 38, lambda u, v:
             (GREEN, u + v) if (u, v) in lanes else (ORANGE if (u - u % 2, v) in lanes else GREY, ""))
        figure.text((x + 114, 174), name, LINE)
    figure.save("transpose/sectors.png")

    figure = LetteredFigure(190)
    for x, pitch, name in [(70, 4, "one bank"), (320, 5, "four banks")]:
        grid(figure, (x, 2), (pitch, 4), 38, lambda u, v:
             (GREY if u > 0 else ORANGE if pitch == 4 else GREEN, (v * pitch + u) % 4 if u < 4 else ""))
        figure.text((x + 19 * pitch, 174), name, LINE)
    figure.save("transpose/banks.png")


def n_body() -> None:
    figure = LetteredFigure(236)
    grid(figure, (150, 34), (9, 6), 33, lambda u, v:
         (GREY if v < 3 else GREEN if u < 3 else ORANGE if u < 6 else GREY, ""))
    figure.text((298, 14), "pulled by", LINE)
    figure.text((84, 182), "a group", LINE)
    figure.save("n-body/pairs.png")


def radix_sort() -> None:
    keys = [7, 2, 9, 4, 6, 3, 8, 5]
    split = sorted(keys, key=lambda key: key % 2)
    figure = LetteredFigure(154)
    for y, name, row in [(22, "before", keys), (132, "after", split)]:
        strip(figure, y, name, row, [ORANGE if key % 2 else BLUE for key in row])
    for i, key in enumerate(keys):
        figure.arrow((column(i), 46), (column(split.index(key)), 107), ORANGE if key % 2 else BLUE)
    figure.save("radix-sort/split.png")


if __name__ == "__main__":
    first_kernel()
    life()
    histogram()
    matrix_multiply()
    bug_hunt()
    transpose()
    n_body()
    radix_sort()
