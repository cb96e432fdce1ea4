"""The 15-puzzle, solved optimally by IDA* with additive pattern databases. Needs the extra jit.

    python examples/fifteen.py 14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3

gives the tiles row by row, with 0 for the blank. The goal is 0 1 2 ... 15. An argument may also be
a file with a puzzle on each line, in its second column if it has tabs.
"""

import sys
from pathlib import Path

from subgoal import distances, find_path

# A state gives each tile four bits, which hold its square. The tiles of a pattern lie side by side,
# so their bits and the blank's are the index into its database.
PATTERNS = ((1, 2, 3, 6, 7), (4, 5, 8, 9, 12), (10, 11, 13, 14, 15))
TILES = (0, *PATTERNS[0], *PATTERNS[1], *PATTERNS[2])
MIRROR_PLACES = tuple(TILES.index(tile % 4 * 4 + tile // 4) for tile in TILES)
PATTERN_SIZE = 5
PATTERN_BITS = 4 * PATTERN_SIZE
PATTERN_MASK = (1 << PATTERN_BITS) - 1

# The squares above, left of, right of and below each square; -1 is off the board.
NEIGHBOURS = [
    [
        4 * r + c if 0 <= r < 4 and 0 <= c < 4 else -1
        for r, c in ((y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x))
    ]
    for y in range(4)
    for x in range(4)
]


def packed(squares):
    return sum(square << 4 * place for place, square in enumerate(squares))


def shift_of(state, square, count):
    """Where in `state` the tile on `square` has its bits; -1 if none of the `count` is there."""
    for shift in range(0, 4 * count, 4):
        if state >> shift & 15 == square:
            return shift
    return -1


def moves(state):
    blank = state & 15
    for square in NEIGHBOURS[blank]:
        if square >= 0:
            change = blank ^ square
            yield state ^ change ^ change << shift_of(state, square, 16), 1


def pattern_moves(state):
    """The blank and one pattern's tiles. Other tiles move free, so no move counts twice."""
    blank = state & 15
    for square in NEIGHBOURS[blank]:
        if square >= 0:
            change = blank ^ square
            shift = shift_of(state, square, 1 + PATTERN_SIZE)
            if shift < 0:
                yield state ^ change, 0
            else:
                yield state ^ change ^ change << shift, 1


def database(pattern):
    table = bytearray(16 << PATTERN_BITS)
    for state, cost in distances(pattern_moves, packed((0, *pattern)), jit=True).items():
        table[state] = cost
    return table


def mirrored(state):
    """The board flipped about its diagonal, which is as far from the goal."""
    flipped = (state & 0x3333333333333333) << 2 | state >> 2 & 0x3333333333333333
    mirror = 0
    for place in range(16):
        mirror |= (flipped >> 4 * MIRROR_PLACES[place] & 15) << 4 * place
    return mirror


def estimator():
    first, second, third = map(database, PATTERNS)

    def look_up(state):
        blank = state & 15
        return (
            first[(state >> 4 & PATTERN_MASK) << 4 | blank]
            + second[(state >> 4 + PATTERN_BITS & PATTERN_MASK) << 4 | blank]
            + third[state >> 4 + 2 * PATTERN_BITS << 4 | blank]
        )

    return lambda state: max(look_up(state), look_up(mirrored(state)))


def solve_puzzle(board, estimate):
    start = packed(board.index(tile) for tile in TILES)
    return find_path(moves, start, packed(TILES), heuristic=estimate, method="idastar", jit=True)


def is_solvable(board):
    tiles = [tile for tile in board if tile]
    swaps = sum(later < tile for place, tile in enumerate(tiles) for later in tiles[place:])
    return sorted(board) == list(range(16)) and (swaps + board.index(0) // 4) % 2 == 0


def boards_in(arguments):
    if len(arguments) != 1:
        return [[*map(int, arguments)] or [4, 1, 7, 2, 8, 6, 3, 11, 12, 5, 0, 15, 9, 13, 14, 10]]
    lines = Path(arguments[0]).read_text().splitlines()
    rows = [(line.split("\t")[1] if "\t" in line else line).split() for line in lines]
    return [[*map(int, row)] for row in rows if len(row) == 16]


if __name__ == "__main__":
    estimate = estimator()
    for board in boards_in(sys.argv[1:]):
        if not is_solvable(board):
            sys.exit(f"{board} cannot be solved")
        result = solve_puzzle(board, estimate)
        print(f"{result.cost} moves, {result.status}, {result.stats.generated:,} states generated")
