"""The towers of Hanoi by reduction: to move a tower, move the smaller tower twice."""

from subgoal import Way, solve


def ways(task):
    discs, source, target = task
    if discs == 1:
        yield Way(cost=1)
    else:
        (spare,) = set("ABC") - {source, target}
        yield Way((discs - 1, source, spare), (1, source, target), (discs - 1, spare, target))


def moves(plan, task):
    needs = plan[task].needs
    return [move for need in needs for move in moves(plan, need.node)] or [task[1] + task[2]]


if __name__ == "__main__":
    print("3 discs:", *moves(solve(ways, (3, "A", "C")).plan, (3, "A", "C")))
    # A subtask is solved once however often it is needed, and a whole cost is exact.
    result = solve(ways, (64, "A", "C"))
    print("64 discs:", result.cost, "moves, from", len(result.plan), "subtasks")
