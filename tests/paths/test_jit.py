import collections
import enum
import functools
import math
import random

import numba
import numpy
import pytest

from subgoal import SubgoalError, distances, find_all, find_path

TOP = 1 << 63
FULL = (1 << 64) - 1
NEIGHBOURS = [[1, 2], [0, 3, 4], [0], [1], [5], []]
STEP = 1


def same(*arguments, **options):
    plain, compiled = (find_path(*arguments, jit=jit, **options) for jit in (False, True))
    assert (compiled.status, compiled.cost, compiled.path, compiled.moves) == (
        plain.status,
        plain.cost,
        plain.path,
        plain.moves,
    )
    return compiled


def across_the_top_bit(state):
    if state >> 60 == 7:
        yield state + 5, 1.0, "five"
    if state % 7 != 3 and state < TOP + 20:
        yield state + 1, 1.0, "one"
    if state < TOP + 20:
        yield state // 2 * 2 + 2, 2.5, "even"


def remaining(state):
    return max(0, TOP + 9 - state) / 5


@pytest.mark.parametrize("method", ["astar", "greedy", "beam", "bfs", "dfs", "iddfs", "idastar"])
def test_the_answer_is_that_of_the_interpreted_run(method):
    assert same(across_the_top_bit, TOP - 14, TOP + 9, heuristic=remaining, method=method)


def stir(s):
    return (s * 6364136223846793005 + 1442695040888963407) % 2**64


def every_operator(s):
    low, high = divmod(s, 1000003)
    yield stir(s), 1
    yield ~s & FULL, 2
    yield (s << 1 | s >> 63) & FULL, 3
    yield (-s // 7) % FULL ^ high, 4
    yield abs(low - s) + min(high, 3) - (s > TOP) * 9, 5
    yield int(s) // 3 + (s & 15) ** 3 + int(math.sqrt(high)), 6
    yield max(s - 1, 0) if (s & 3) in (1, 2) and not s & 4 else (s + TOP) % (FULL - 58), 7


def test_arithmetic_on_full_states_is_pythons():
    chance = random.Random(1)
    for start in [0, TOP, FULL, *(chance.getrandbits(64) for _ in range(20))]:
        plain, compiled = (
            dict(distances(every_operator, start, max_depth=2, jit=jit)) for jit in (False, True)
        )
        assert compiled == plain


def test_lists_goal_tests_and_directions():
    def moves(state):
        return [(target, 1) for target in NEIGHBOURS[state]]

    assert same(moves, 0, lambda state: state > 4).path == [0, 1, 4, 5]
    assert [r.cost for r in find_all(moves, 0, lambda state: state > 2, jit=True)] == [2, 2, 3]
    assert same(lambda s: [(s + 1, 1)], 5, 9, predecessors=lambda s: [(s - 1, 1)], direction="both")


def twice(function):
    @functools.wraps(function)
    def wrapper(state):
        return 2 * function(state)

    return wrapper


class Turn(enum.IntEnum):
    LEFT = 1


def test_code_as_people_write_it():
    tables = collections.namedtuple("Tables", "zeros one")(numpy.zeros(9), 1)
    priced, mixed = [[(1, 2), (2, 5)], [(2, 1)], []], [[1, 2.5], [1, 1]]
    doubled = twice(lambda state: state & 1)

    @numba.njit
    def stirred(state):
        return numpy.uint64(state) * numpy.uint64(0x9E3779B97F4A7C15) >> numpy.uint64(61)

    def moves(state, step=1):
        yield state + Turn.LEFT, float(state & 3) + doubled(state) + mixed[state & 1][1]
        yield (
            state + step * 2,
            float(stirred(numpy.uint64(state))) + state.bit_count() + math.log2(state + 1),
        )
        yield (
            int(~numpy.uint64(state) << numpy.uint64(4)) >> 1,
            tables.zeros[state & 7] + tables.one,
        )
        for move in priced[state % 3]:
            yield state + move[0], float(move[1])

    for start in (0, TOP + 5):
        plain, compiled = (
            dict(distances(moves, start, max_depth=3, jit=jit)) for jit in (False, True)
        )
        assert compiled == pytest.approx(plain)
    assert same(lambda s: [(s + 1, 1)], 0, 3, heuristic=functools.cache(lambda state: 0))


def test_what_would_mean_something_else_compiled_is_an_error():
    @numba.njit
    def wraps(state):
        return (state + 3) * 0x7FFFFFFFFFFFFFFF > 0x7FFFFFFFFFFFFFFE

    def counted(state):
        for child in range(state + 1, state + 3):
            yield child, 1

    with pytest.raises(SubgoalError, match="other answers"):
        find_path(lambda s: [(s + 1, 1 + wraps(s))], 0, 9, jit=True)
    with pytest.raises(OverflowError, match="range"):
        find_path(counted, TOP, TOP + 9, jit=True)


def test_more_moves_than_the_buffer_holds():
    def moves(state):
        for step in range(1, 1000):
            yield state + step, 1

    assert same(moves, 0, 1500, method="bfs").cost == 2


def test_a_changed_global_is_not_served_from_the_cache(monkeypatch):
    def moves(state):
        yield state + STEP, 1

    assert find_path(moves, 0, 6, jit=True).cost == 6
    monkeypatch.setitem(globals(), "STEP", 2)
    assert find_path(moves, 0, 6, jit=True, max_depth=9).cost == 3


def test_errors_in_compiled_code_surface():
    table = numpy.arange(4)

    def moves(state):
        if state == 20:
            raise ValueError("mine")
        yield (
            state + 1 - 2 * (state == 0),
            (table[state] if state < 9 else 9 // (12 - state))
            + (state > 12) * 30
            - (state == 31) * 99,
        )

    for start, error, message in (
        (1, IndexError, "bounds"),
        (10, ZeroDivisionError, "zero"),
        (19, ValueError, "mine"),
        (30, SubgoalError, "from 31 to 32 costs"),
        (0, SubgoalError, "not -1"),
        ("a", SubgoalError, "a state is an int"),
    ):
        with pytest.raises(error, match=message):
            find_path(moves, start, 99, jit=True)


def test_code_that_cannot_be_compiled_is_named():
    def helper(state):
        return len(str(object()))

    def moves(state):
        yield state + 1, helper(state)

    with pytest.raises(SubgoalError, match=r"numba cannot compile \S*moves \(in \S*helper"):
        find_path(moves, 0, 3, jit=True)
