"""`draw`, and the views behind `print`, notebooks and `Trace.save`. They load on first use."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any

from subgoal.api.request import as_problem
from subgoal.api.solve import solve
from subgoal.core.graph import Graph
from subgoal.formats.output import checked_suffix, write_file
from subgoal.model.bill import Bill
from subgoal.model.display import Displayed
from subgoal.model.errors import SubgoalError
from subgoal.model.plan import Plan
from subgoal.model.result import Result
from subgoal.model.trace import Trace
from subgoal.views.wording import Words

if TYPE_CHECKING:
    from subgoal.views.picture import Picture

PICTURE_SUFFIXES = (".svg", ".png", ".pdf", ".dot", ".gv")
TRACE_SUFFIXES = (".html", ".htm", ".csv", ".md", ".tex", ".txt", ".json")


def draw(
    problem: Any,
    start: Any = None,
    *,
    goal: Any = None,
    objective: str = "tree",
    plan: Plan[Any] | bool = True,
    lang: str = "en",
) -> Picture:
    """A picture of `problem` with its cheapest plan picked out: `save` it, or see it in a notebook.

    `plan` is another plan to pick out, or False for none. A function, a graph too large to read,
    and a `Result` or a `Plan` given as the problem, are drawn as the plan alone.
    """
    from subgoal.views.picture import Picture

    say = Words(lang)
    if isinstance(problem, (Result, Plan)):
        given = problem.plan if isinstance(problem, Result) else problem
        return Picture.of_plan(_or_refuse(given), say)
    problem = as_problem(problem)
    chosen = plan if isinstance(plan, Plan) else None
    if not isinstance(problem, Graph):
        return Picture.of_plan(
            _or_refuse(chosen or solve(problem, start, goal=goal, objective=objective).plan), say
        )
    start = problem.start if start is None else start
    if plan is True and start is not None and (goal is not None or not problem.needs_goal):
        chosen = solve(problem, start, goal=goal, objective=objective).plan
    if start is not None:
        problem.rooted(start)
    return Picture.of_graph(
        problem if goal is None else problem.with_goal(goal), start, chosen, say
    )


def _or_refuse(plan: Plan[Any] | None) -> Plan[Any]:
    if plan is None:
        raise SubgoalError("there is no plan to draw")
    return plan


def _text(value: Result[Any] | Plan[Any] | Bill[Any] | Trace, most: float = float("inf")) -> str:
    from subgoal.views import plan_tree, terminal

    say = Words(value.lang if isinstance(value, Trace) else "en")
    if isinstance(value, Trace):
        from subgoal.views.trace_table import text_lines

        return "\n".join(text_lines(value, say))
    if isinstance(value, Result):
        return "\n".join(terminal.result_lines(value, say, most=most))
    lines = (
        terminal.bill_lines(value, say)
        if isinstance(value, Bill)
        else plan_tree.tree_lines(value, say)
    )
    return "\n".join(terminal.cut(lines, most, say))


def _html(value: Result[Any] | Plan[Any] | Bill[Any] | Trace) -> str:
    from html import escape

    from subgoal.views import page, picture

    if isinstance(value, Trace):
        return page.framed(value, Words(value.lang))
    plan = value.plan if isinstance(value, Result) else value
    is_drawn = isinstance(plan, Plan) and len(plan) <= picture.MOST_NODES
    return f"<pre>{escape(_text(value, most=200))}</pre>{draw(plan).svg if is_drawn else ''}"


def _save_trace(trace: Trace, path: str | PathLike[str]) -> None:
    from subgoal.views import page, records, sheets, trace_table

    say = Words(trace.lang)
    match checked_suffix(path, TRACE_SUFFIXES):
        case ".json":
            write_file(path, [records.to_json(records.trace_record(trace, say))])
        case ".csv":
            write_file(path, sheets.trace_csv(trace, say))
        case ".html" | ".htm":
            write_file(path, [page.page(trace, say)])
        case suffix:
            views: dict[str, Any] = {
                ".md": trace_table.markdown_lines,
                ".tex": trace_table.latex_lines,
                ".txt": trace_table.text_lines,
            }
            write_file(path, (line + "\n" for line in views[suffix](trace, say)))


Displayed.renderers.update(text=_text, html=_html, file=_save_trace)
