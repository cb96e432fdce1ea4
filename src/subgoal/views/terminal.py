"""Results as lines of text."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from math import inf, isclose
from operator import eq
from typing import Any

from subgoal.model.bill import Bill, Line
from subgoal.model.plan import Plan, Step
from subgoal.model.result import Result
from subgoal.model.status import Status
from subgoal.model.ways import Way
from subgoal.views.plan_tree import tree_lines
from subgoal.views.wording import Words, counted, name, number

_MOST_DIFFERENCES = 8


def headline(result: Result[Any], say: Words) -> str:
    cost = number(result.cost or 0)
    bound = number(result.lower_bound)
    match result.status:
        case Status.OPTIMAL:
            text = say("optimal: cost {cost}", cost=cost)
        case Status.FEASIBLE:
            text = say("feasible: cost {cost}, lower bound {bound}", cost=cost, bound=bound)
        case Status.IMPOSSIBLE:
            text = say("impossible: no plan exists")
        case Status.UNKNOWN:
            text = say("unknown: no plan was found, lower bound {bound}", bound=bound)
    if result.objective != "tree":
        text += f" ({result.objective})"
    if result.stopped_by is not None:
        text += "; " + say("stopped by {limit}", limit=result.stopped_by)
    return text


def summary(result: Result[Any], say: Words) -> list[str]:
    """The outcome in a few sentences, without the plan."""
    path = [] if result.path is None else [" → ".join(map(name, result.path))]
    return [headline(result, say), *path, *(name(say.note(note)) for note in result.notes)]


def result_lines(
    result: Result[Any], say: Words, *, has_quantities: bool | None = None, most: float = inf
) -> Iterator[str]:
    """`has_quantities` is about the whole problem; `most` is the lines that each part may take."""
    plan = result.plan
    if has_quantities is None:
        has_quantities = plan is not None and _has_quantities(plan)
    bill = result.bill if has_quantities else None
    leads = bill is not None and plan is not None and not isclose(bill.cost, plan.cost)
    if bill is not None and leads:
        yield from cut(bill_lines(bill, say), most, say)
        yield ""
        yield say("The plan in fractions of a run, which no bill can beat:")
    yield headline(result, say)
    if plan is not None:
        yield ""
        is_path = result.path is not None
        body = _path_lines(plan) if is_path else tree_lines(plan, say)
        yield from cut(body, most, say)
    if bill is not None and not leads:
        yield ""
        yield from cut(bill_lines(bill, say), most, say)
    notes = [say.note(note) for note in result.notes]
    if plan is not None and result.objective == "tree" and not has_quantities and not result.path:
        notes += _paid_twice(plan, say)
    if notes:
        yield ""
        yield from map(name, notes)


def cut(lines: Iterable[str], most: float, say: Words) -> Iterator[str]:
    rest = iter(lines)
    yield from rest if most == inf else islice(rest, int(most))
    if next(rest, None) is not None:
        yield say("... cut short here. To get it all, use --json or -o plan.txt, or a pipe.")


def _has_quantities(plan: Plan[Any]) -> bool:
    ways = [plan.start, *(step.way for step in plan)]
    return any(w.makes != 1 or any(n.amount != 1 for n in w.full_needs()) for w in ways)


def _paid_twice(plan: Plan[Any], say: Words) -> list[str]:
    met: set[Any] = set()
    for way in (plan.start, *(step.way for step in reversed(plan.steps))):
        for need in way.full_needs():
            if need.node in met and plan[need.node].cost > 0:
                return [
                    say(
                        "{node} is used more than once, and was paid for each time; "
                        "--objective shared pays once.",
                        node=name(need.node),
                    )
                ]
            met.add(need.node)
    return []


def _path_lines(plan: Plan[Any]) -> Iterator[str]:
    steps = plan.steps[::-1]
    if len(steps) <= 12 and all(step.label is None for step in steps) and not steps[-1].cost:
        yield " → ".join(name(step.node) for step in steps)
        return
    yield name(steps[0].node)
    for step in steps:
        label = "" if step.label is None else f"  [{name(step.label)}]"
        if step.way.needs:
            yield f"→ {name(step.needs[0].node)}  +{number(step.way.cost)}{label}"
        elif step.way.cost:
            yield f"  +{number(step.way.cost)}{label}"


def bill_lines(bill: Bill[Any], say: Words) -> Iterator[str]:
    cost = number(bill.cost)
    if bill.status is Status.OPTIMAL:
        yield say("bill in whole runs: cost {cost}, optimal", cost=cost)
    else:
        yield say("bill in whole runs: cost {cost}, feasible (--prove seeks the best)", cost=cost)
    if bill.buy:
        yield say("buy")
        yield from (f"  {_bill_line(line, say)}" for line in bill.buy)
    if bill.make:
        yield say("make, in this order")
        yield from (f"  {_bill_line(line, say)}" for line in bill.make)


def _bill_line(line: Line[Any], say: Words) -> str:
    details = [] if line.way.label is None else [name(line.way.label)]
    if line.way.makes != 1:
        details.append(say("runs: {count}", count=line.runs))
    if line.leftover:
        details.append(say("left over: {count}", count=number(line.leftover)))
    text = f"{number(line.quantity)} × {name(line.node)} = {number(line.cost)}"
    return f"{text}  [{', '.join(details)}]" if details else text


def runner_up_lines(
    rank: int, result: Result[Any], first: Result[Any], say: Words
) -> Iterator[str]:
    """How the plan of `result` differs from the first, from the top down."""
    plan, best = result.plan, first.plan
    assert plan is not None and best is not None
    extra = number(plan.cost - best.cost)
    yield say("plan {rank}: cost {cost} (+{extra})", rank=rank, cost=number(plan.cost), extra=extra)
    if result.path is not None and first.path is not None:
        yield f"  {_detour(result.path, first.path, say)}"
        return
    changed = [s for s in reversed(plan.steps) if s.node not in best or s.way != best[s.node].way]
    for step in changed[:_MOST_DIFFERENCES]:
        yield f"  {_difference(step, best, say)}"
    if len(changed) > _MOST_DIFFERENCES:
        yield "  " + say("and {count} more", count=len(changed) - _MOST_DIFFERENCES)


def _common_length(one: list[Any], other: list[Any]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _detour(path: list[Any], best: list[Any], say: Words) -> str:
    if path == best:
        return say("the same states, by another move")
    first = _common_length(path, best) - 1
    last = max(_common_length(path[::-1], best[::-1]) - 1, 0)
    new, old = (
        " → ".join(map(name, states[first : len(states) - last])) for states in (path, best)
    )
    return say("{way} instead of {old}", way=new, old=old)


def _difference(step: Step[Any], best: Plan[Any], say: Words) -> str:
    way = _way_text(step.way)
    if step.node in best:
        way = say("{way} instead of {old}", way=way, old=_way_text(best[step.node].way))
    return f"{name(step.node)}: {way}"


def _way_text(way: Way[Any]) -> str:
    terms = [counted(need.amount, need.node) for need in way.full_needs()]
    if way.cost or not terms:
        terms.append(f"@{number(way.cost)}")
    return " + ".join(terms) if way.label is None else f"{name(way.label)} ({' + '.join(terms)})"
