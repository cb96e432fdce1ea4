"""Eight queens by backtracking. No position comes up twice, so only the path is remembered."""

from subgoal import find_all

SIZE = 8


def moves(columns):
    row = len(columns)
    for column in range(SIZE):
        if all(
            column != other and abs(column - other) != row - at for at, other in enumerate(columns)
        ):
            yield (*columns, column), 1


def is_full(columns):
    return len(columns) == SIZE


if __name__ == "__main__":
    boards = [r.path[-1] for r in find_all(moves, (), is_full, method="backtrack", remember=False)]
    print(len(boards), "solutions; the first is")
    for column in boards[0]:
        print(". " * column + "Q" + " ." * (SIZE - 1 - column))
