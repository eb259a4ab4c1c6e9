#!/usr/bin/env python3
"""Draws the figures of the filter, reduction, scan and tile lessons."""
from collections.abc import Callable, Sequence

from drawing import BLUE, GREEN, GREY, INK, LINE, ORANGE, WIDTH, Colour, Figure, Point

VALUES = [3, 1, 4, 1, 5, 9, 2, 6]
# For each element that a step writes, the elements that it adds up.
Step = dict[int, list[int]]


def grid(figure: Figure, corner: Point, size: tuple[int, int], pitch: int,
         cell: Callable[[int, int], tuple[Colour, object]]) -> None:
    for y in range(size[1]):
        for x in range(size[0]):
            figure.box((corner[0] + pitch * (x + 0.5), corner[1] + pitch * (y + 0.5)),
                       (pitch - 4, pitch - 4), *cell(x, y))


def place(index: int, count: int, y: float) -> Point:
    return WIDTH * (index + 0.5) / count, y


def row(figure: Figure, y: float, labels: Sequence[object], colours: Sequence[Colour], count: int) -> None:
    for i, (label, colour) in enumerate(zip(labels, colours)):
        figure.box(place(i, count, y), (min(WIDTH // count - 4, 54), 38), colour, label)


def network(values: list[int], steps: list[Step], shrinks: bool = False) -> Figure:
    """A row of boxes for the values, and one more after each step."""
    count = len(values)
    figure = Figure(42 + 84 * len(steps))
    row(figure, 21, values, [BLUE] * count, count)
    for level, step in enumerate(steps):
        y = 21 + 84 * (level + 1)
        for target, sources in step.items():
            for source in sources:
                x = place(target, count, 0)[0] + 14 * ((source > target) - (source < target))
                figure.arrow(place(source, count, y - 62), (x, y - 23))
        values = [sum(values[source] for source in step.get(i, [i])) for i in range(count)]
        shown = values[:len(step)] if shrinks else values
        row(figure, y, shown, [ORANGE if i in step else GREY for i in range(count)], count)
    return figure


def filters() -> None:
    figure = Figure(228)
    grid(figure, (8, 4), (5, 5), 44, lambda x, y:
         (GREY, "") if max(abs(x - 2), abs(y - 2)) > 1 else (BLUE, 8 if x == y == 2 else -1))
    grid(figure, (332, 4), (5, 5), 44, lambda x, y: (ORANGE if x == y == 2 else GREY, ""))
    figure.arrow((244, 114), (316, 114))
    figure.save("hello-gpgpu/taps.png", "edge-filter/taps.png")

    figure = Figure(184)
    grid(figure, (8, 4), (5, 4), 44, lambda x, y: (BLUE if (x, y) == (2, 2) else GREY, ""))
    grid(figure, (332, 4), (5, 4), 44, lambda x, y: (ORANGE if (x, y) == (2, 1) else GREY, ""))
    figure.arrow((118, 114), (436, 71), (90, 100, 120))
    figure.save("hello-gpgpu/pull.png")

    figure = Figure(288)
    grid(figure, (28, 4), (18, 10), 28, lambda x, y:
         (ORANGE if 6 <= x < 12 and 2 <= y < 8 else BLUE if 5 <= x < 13 and 1 <= y < 9 else GREY, ""))
    figure.save("edge-filter/halo.png")

    def uses(i: int) -> int:
        return 2 if i in (1, 2) else 1

    figure = Figure(184)
    grid(figure, (40, 4), (4, 4), 44, lambda x, y: (BLUE, uses(x) * uses(y)))
    grid(figure, (344, 4), (4, 4), 44, lambda x, y: (ORANGE if uses(x) == uses(y) == 2 else GREY, ""))
    figure.arrow((240, 92), (320, 92))
    figure.save("edge-filter/block.png")


def reductions() -> None:
    folds = [{i: [j for j in (i, i + half) if j < size] for i in range(half)}
             for size, half in ((7, 4), (4, 2), (2, 1))]
    network(VALUES[:7], folds, shrinks=True).save("reduction-classic/fold.png")

    figure = Figure(184)
    taken = {(1, 0): 1, (4, 0): 2, (1, 2): 3, (4, 2): 4}
    grid(figure, (8, 4), (6, 4), 44, lambda x, y: (BLUE, taken[x, y]) if (x, y) in taken else (GREY, ""))
    figure.line([(140, 2), (140, 182)], LINE, 2)
    figure.line([(6, 92), (274, 92)], LINE, 2)
    grid(figure, (400, 4), (3, 2), 44, lambda x, y: (ORANGE if (x, y) == (1, 0) else GREY, ""))
    figure.arrow((296, 48), (376, 48))
    figure.save("reduction-classic/quadrants.png")

    interleaved = [{i: [i, i + stride] for i in range(0, 8, 2 * stride)} for stride in (1, 2, 4)]
    network(VALUES, interleaved).save("reduction/interleaved.png")
    sequential = [{i: [i, i + stride] for i in range(stride)} for stride in (4, 2, 1)]
    network(VALUES, sequential).save("reduction/sequential.png")

    figure = Figure(84)
    row(figure, 63, [i % 4 for i in range(14)], [ORANGE if i % 4 == 1 else GREY for i in range(14)], 14)
    for i in (1, 5, 9):
        figure.line([place(i, 14, 40), place(i + 1, 14, 8), place(i + 3, 14, 8)])
        figure.arrow(place(i + 3, 14, 8), (place(i + 4, 14, 0)[0] - 8, 39))
    figure.save("reduction/strided.png", "tile-list-opencl/strided.png")


def scans() -> None:
    doubling = [{i: [i - stride, i] for i in range(stride, 8)} for stride in (1, 2, 4)]
    network([0] + VALUES[:7], doubling).save("prefix-sum/hillis_steele.png")
    up = [{i: [i - stride, i] for i in range(2 * stride - 1, 8, 2 * stride)} for stride in (1, 2, 4)]
    network(VALUES, up).save("prefix-sum/up_sweep.png")
    down = [step | {left: [right] for left, right in step.values()} for step in reversed(up)]
    # A node covers as many values as the lowest set bit of its position, counting from 1.
    tree = [sum(VALUES[end & (end - 1):end]) for end in range(1, 8)]
    network(tree + [0], down).save("prefix-sum/down_sweep.png")


def tiles() -> None:
    figure = Figure(280)
    grid(figure, (50, 2), (5, 3), 92, lambda x, y: (ORANGE if x in (2, 3) and y == 1 else GREY, ""))
    figure.frame((284, 108), (344, 168), INK)
    figure.box((314, 138), (12, 12), INK)
    figure.save("tile-list/reach.png", "tile-list-opencl/reach.png")

    stamps = [2, 7, 7, 0, 5, 7, 6, 7]
    flags = [int(stamp == 7) for stamp in stamps]
    listed = [tile for tile, flag in enumerate(flags) if flag]
    figure = Figure(236)
    for y, labels in ((21, stamps), (71, flags), (121, [sum(flags[:i]) for i in range(8)])):
        row(figure, y, labels, [(BLUE if y == 21 else ORANGE) if flag else GREY for flag in flags], 8)
    for slot, tile in enumerate(listed):
        figure.arrow(place(tile, 8, 143), (place(slot, 8, 0)[0] + 10, 192))
    row(figure, 215, listed, [GREEN] * 4, 8)
    figure.save("tile-list/list.png", "tile-list-opencl/list.png")


if __name__ == "__main__":
    filters()
    reductions()
    scans()
    tiles()
