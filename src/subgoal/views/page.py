"""A trace as one self-contained page to step through."""

import json
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from subgoal.model.notes import Note
from subgoal.model.trace import Frame, Trace
from subgoal.views.dot import Dot
from subgoal.views.picture import MOST_NODES, Picture, readable_part, starts_in
from subgoal.views.terminal import summary
from subgoal.views.trace_table import table_of
from subgoal.views.wording import Words

_TABLE_BYTES = 450_000
_SHORTEST_CELL = 60


def page(trace: Trace, say: Words) -> str:
    picture = _picture(trace, say)
    header, rows = table_of(trace, say)
    room = _room_per_cell(rows)
    assets = files("subgoal.views")
    return Template(assets.joinpath("page.html").read_text("utf-8")).substitute(
        lang=say.lang,
        title=escape(say("Search step by step: {method}", method=trace.method)),
        style=assets.joinpath("page.css").read_text("utf-8"),
        script=assets.joinpath("page.js").read_text("utf-8"),
        picture=picture.svg,
        header="".join(f"<th>{escape(title)}</th>" for title in header),
        rows="\n".join(
            f"<tr>{''.join(f'<td>{_fitted(cell, room)}' for cell in row)}" for row in rows
        ),
        summary="".join(
            f"<p>{_fitted(sentence, 5000)}</p>" for sentence in summary(trace.result, say)
        ),
        # Only numbers and our own letters go into the script: no name can break out of it.
        frames=json.dumps(
            [_frame(frame, picture.source) for frame in trace.frames], separators=(",", ":")
        ),
        back=say("Back"),
        play=say("Play"),
        pause=say("Pause"),
        forward=say("Forward"),
        step=say("step"),
        current=say("current"),
        frontier=say("frontier"),
        closed=say("visited"),
        dead=say("dead end"),
        best=say("best so far"),
        keys=say("Keys: ← → to step, space to play, Home, End"),
    )


def framed(trace: Trace, say: Words) -> str:
    """The page in a frame of its own, so that its script and style keep out of a notebook's."""
    look = 'sandbox="allow-scripts" style="width:100%;height:640px;border:0"'
    return f'<iframe {look} srcdoc="{escape(page(trace, say))}"></iframe>'


def _picture(trace: Trace, say: Words) -> Picture:
    graph = trace.graph
    visited = [frame.current for frame in trace.frames]
    firsts = [*starts_in(trace.start), *(graph if len(graph) <= MOST_NODES else visited)]
    part, is_whole = readable_part(graph, [node for node in firsts if node in graph])
    notes: list[str] = [] if is_whole else [Note("Only the top of the graph fits.")]
    return Picture(part, getattr(graph, "estimates", {}), None, say, notes)


def _frame(frame: Frame, dot: Dot) -> tuple[str, list[int]]:
    """A letter for each node that is drawn, and the numbers of the ways in the best plan."""
    letters = ["-"] * len(dot.nodes)
    groups: dict[str, Any] = {"f": frame.frontier, "v": frame.closed, "d": frame.dead}
    for letter, nodes in groups.items():
        for node in dot.nodes.keys() & nodes:
            letters[dot.nodes[node]] = letter
    if frame.current in dot.nodes:
        place = dot.nodes[frame.current]
        letters[place] = "x" if letters[place] == "d" else "c"
    best = set(frame.best)
    return "".join(letters), [number for number, way in enumerate(dot.ways) if way in best]


def _room_per_cell(rows: list[list[str]]) -> int:
    """The lists of a long trace grow with every step, so the longest cells are cut to fit."""
    sizes = [len(escape(cell, quote=False).encode()) for row in rows for cell in row]
    room = max(sizes, default=0)
    while room > _SHORTEST_CELL and sum(min(size, room) for size in sizes) > _TABLE_BYTES:
        room = room * 3 // 4
    return room


def _fitted(text: str, room: int) -> str:
    size = len(escape(text, quote=False).encode())
    return escape(text if size <= room else text[: len(text) * room // size] + " ...", quote=False)
