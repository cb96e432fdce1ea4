"""Bills, plans and traces as CSV."""

from collections.abc import Iterator
from typing import Any

from subgoal.formats.tables.writer import delimited
from subgoal.model.result import Result
from subgoal.model.trace import Trace
from subgoal.views.trace_table import table_of
from subgoal.views.wording import Words


def result_csv(result: Result[Any], say: Words) -> Iterator[str]:
    """The bill; or, for a path or another objective, the steps of the plan."""
    if result.bill is not None:
        header = [
            say("action"),
            say("item"),
            say("way"),
            say("runs"),
            say("quantity"),
            say("cost"),
            say("leftover"),
        ]
        parts = ((say("buy"), result.bill.buy), (say("make"), result.bill.make))
        rows = [
            [action, str(line.node), _label(line.way.label), *line[2:]]
            for action, lines in parts
            for line in lines
        ]
    else:
        header = [say("node"), say("way"), say("cost")]
        steps = result.plan.steps if result.plan is not None else []
        rows = [
            [str(s.node), _label(s.label), s.cost] for s in (steps[::-1] if result.path else steps)
        ]
    return delimited([header, *rows])


def _label(label: object) -> str:
    return "" if label is None else str(label)


def trace_csv(trace: Trace, say: Words) -> Iterator[str]:
    header, rows = table_of(trace, say)
    return delimited([header, *rows])
