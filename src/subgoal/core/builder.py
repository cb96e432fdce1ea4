"""Flat graphs made from other flat graphs, from mappings and from columns of arcs."""

from collections.abc import Iterable, Mapping
from typing import Any

from librt.vecs import vec
from mypy_extensions import i32, i64

from subgoal.core.arrays import Grouping, ints
from subgoal.core.flat import FlatGraph
from subgoal.model.errors import SubgoalError, quote
from subgoal.model.ways import EXACT_LIMIT, Way, finite


def with_ways(source: FlatGraph, ways: vec[i64]) -> FlatGraph:
    """A new graph with the nodes of `source`, under the same ids, and only the `ways` given."""
    graph = FlatGraph()
    graph.ids = source.ids.copy()
    graph.first_way = ints(source.node_count(), 0)
    graph.end_way = ints(source.node_count(), 0)
    for way in ways:
        for need in range(source.first_need[way], source.first_need[way + 1]):
            graph.add_need(source.need_node[need], source.amount(need), source.arc_cost(need))
        added = graph.add_way(
            source.way_owner[way], source.way_cost[way], source.label(way), source.makes(way)
        )
        if source.exact_ways and way in source.exact_ways:
            graph.exact_ways[added] = source.exact_ways[way]
    return graph


def regrouped(graph: FlatGraph) -> FlatGraph:
    """`graph` with each node's ways side by side, in the order that they came."""
    if not graph.is_scattered:
        return graph
    return with_ways(graph, Grouping(graph.way_owner, graph.node_count()).members)


def copied(source: FlatGraph) -> FlatGraph:
    graph = FlatGraph()
    graph.ids = source.ids.copy()
    graph.first_way = source.first_way[:]
    graph.end_way = source.end_way[:]
    graph.way_owner = source.way_owner[:]
    graph.way_cost = source.way_cost[:]
    graph.way_makes = source.way_makes[:]
    graph.way_label = source.way_label.copy()
    graph.first_need = source.first_need[:]
    graph.need_node = source.need_node[:]
    graph.need_amount = source.need_amount[:]
    graph.need_cost = source.need_cost[:]
    graph.exact_ways = source.exact_ways.copy()
    graph.has_negative_costs = source.has_negative_costs
    graph.has_fractions = source.has_fractions
    graph.is_plain = source.is_plain
    return graph


def not_a_way_error(node: object, found: object) -> SubgoalError:
    return SubgoalError(f"the ways of {quote(node)} must each be a Way, but one is {quote(found)}")


def add_move(graph: FlatGraph, owner: i64, target: object, cost: Any, label: object = None) -> None:
    """A move is a way with one need."""
    if type(cost) is not float or not abs(float(cost)) < EXACT_LIMIT:
        try:
            cost = finite(cost, "its cost")
        except SubgoalError as error:
            move = f"{quote(graph.name(owner))} to {quote(target)}"
            raise SubgoalError(f"the move from {move}: {error}") from None
    if abs(float(cost)) >= EXACT_LIMIT:
        graph.add(owner, Way(target, cost=cost, label=label))
    else:
        graph.add_need(graph.node(target))
        graph.add_way(owner, float(cost), label)


def from_mapping(source: Mapping[Any, Any]) -> tuple[FlatGraph, bool]:
    """The graph of a mapping, and whether it held moves rather than ways."""
    graph = FlatGraph()
    has_ways = False
    first_move: tuple[object, object] | None = None
    for name, entry in source.items():
        owner = graph.node(name)
        if isinstance(entry, Way):
            entry = [entry]
        if type(entry) is not list:
            if isinstance(entry, Mapping):
                for target, cost in entry.items():
                    first_move = first_move or (name, target)
                    add_move(graph, owner, target, cost)
                continue
            if isinstance(entry, (str, bytes)) or not isinstance(entry, Iterable):
                raise SubgoalError(
                    f"the entry for {quote(name)} must be a list or a dict, not {quote(entry)}"
                )
        for item in entry:
            if isinstance(item, Way):
                has_ways = True
                graph.add(owner, item)
            else:
                first_move = first_move or (name, item)
                graph.add_need(graph.node(item))
                graph.add_way(owner, 1.0)
    if has_ways and first_move is not None:
        raise not_a_way_error(first_move[0], first_move[1])
    return graph, first_move is not None


def from_networkx(source: Any, weight: str) -> FlatGraph:
    """Edges are moves; a multigraph's keys label them, and an edge with no weight costs 1."""
    graph = FlatGraph()
    is_multigraph: bool = source.is_multigraph()
    edges = source.edges(data=weight)
    if weight != "weight" and edges and all(cost is None for _, _, cost in edges):
        raise SubgoalError(f"no edge has the attribute {quote(weight)}")
    for name in source:
        graph.node(name)
    for name, neighbours in source.adjacency():
        owner = graph.node(name)
        for target, edge in neighbours.items():
            if is_multigraph:
                for key, attributes in edge.items():
                    add_move(graph, owner, target, attributes.get(weight, 1.0), key)
            else:
                add_move(graph, owner, target, edge.get(weight, 1.0))
    return graph


def from_rows(first: vec[i64], targets: vec[i32], costs: vec[float]) -> FlatGraph:
    """The graph of compressed sparse rows: node n has the moves `first[n]:first[n + 1]`."""
    graph = FlatGraph()
    for node in range(len(first) - 1):
        graph.node(node)
    for node in range(len(first) - 1):
        for arc in range(first[node], first[node + 1]):
            graph.add_need(i64(targets[arc]))
            graph.add_way(node, costs[arc])
    return graph
