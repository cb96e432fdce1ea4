"""Measure out 4 litres with a jug of 3 and a jug of 5."""

from subgoal import find_path

SMALL, LARGE = 3, 5


def moves(jugs):
    small, large = jugs
    yield (SMALL, large), 1, "fill the small jug"
    yield (small, LARGE), 1, "fill the large jug"
    yield (0, large), 1, "empty the small jug"
    yield (small, 0), 1, "empty the large jug"
    poured = min(small, LARGE - large)
    yield (small - poured, large + poured), 1, "pour small into large"
    poured = min(large, SMALL - small)
    yield (small + poured, large - poured), 1, "pour large into small"


if __name__ == "__main__":
    result = find_path(moves, (0, 0), lambda jugs: 4 in jugs, method="bfs")
    for move, jugs in zip(result.moves, result.path[1:], strict=True):
        print(f"{move:22} {jugs}")
