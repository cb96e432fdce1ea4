"""Reads the egraph-serialize JSON of egg, egglog and extraction-gym."""

from typing import Any

from librt.vecs import vec
from mypy_extensions import i64

from subgoal.core.arrays import Grouping
from subgoal.core.flat import FlatGraph
from subgoal.core.graph import Graph
from subgoal.formats.egraph_schema import parse_egraph
from subgoal.model.errors import FormatError, quote
from subgoal.model.notes import Note, listing
from subgoal.model.ways import Way


def read_egraph(data: bytes, source: str) -> Graph[Any]:
    """An e-class is a node, and an e-node is a way, labelled with its id."""
    enodes, roots = parse_egraph(data, source)
    graph: Graph[Any] = Graph(_flatten(enodes, source))
    known = [root for root in roots if root in graph]
    unknown = [root for root in roots if root not in graph]
    if unknown and not known:
        raise FormatError(source, None, f"no root is an e-class: {listing(unknown)}")
    if unknown:
        left_out = listing(unknown)
        graph.notes.append(Note("Roots that are no e-class are left out: {roots}.", roots=left_out))
    if known:
        graph.start = known[0] if len(known) == 1 else Way(*known)
    return graph


def _flatten(enodes: dict[str, Any], source: str) -> FlatGraph:
    flat = FlatGraph()
    ids = list(enodes)
    bodies = list(enodes.values())
    class_of = vec[i64]([flat.node(body.eclass) for body in bodies])
    class_of_id: dict[str, int] = {ids[place]: class_of[place] for place in range(len(ids))}
    for place in Grouping(class_of, flat.node_count()).members:
        body = bodies[place]
        if body.subsumed:
            continue
        children: tuple[str, ...] = body.children
        for child in children:
            needed = class_of_id.get(child, -1)
            if needed < 0:
                where = f"e-node {quote(ids[place])}"
                raise FormatError(source, where, f"its child {quote(child)} is no e-node")
            flat.add_need(needed)
        flat.add_way(class_of[place], body.cost, ids[place])
    return flat
