import random
from itertools import pairwise
from math import inf

import networkx
import pytest
from support import at_most, close, seeds

from subgoal import Graph, distances, find_all, find_path

METHODS = ["astar", "dijkstra", "greedy", "beam", "bfs", "dfs", "backtrack", "iddfs", "idastar"]
OPTIMAL = {"astar", "dijkstra", "idastar"}


def random_space(seed, size=9, degree=2.2):
    chance = random.Random(seed)
    graph = networkx.gnm_random_graph(size, int(size * degree), seed, directed=True)
    costs = [2] if seed % 4 == 0 else [0, 1, 1, 2, 5, 0.1, 0.7]
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = chance.choice(costs)
    return graph


def estimates(graph, goal, seed):
    chance, true_costs = (
        random.Random(seed),
        networkx.shortest_path_length(graph, target=goal, weight="weight"),
    )
    return {state: true_costs.get(state, 30) * chance.choice([0, 0.4, 1]) for state in graph}


def as_function(graph):
    return lambda state: [(target, edge["weight"]) for target, edge in graph[state].items()]


def cheapest(graph, goal, most_moves=None):
    paths = networkx.all_simple_paths(graph, 0, goal, most_moves)
    return min((networkx.path_weight(graph, path, "weight") for path in paths), default=inf)


def check(result, graph, goal):
    best = cheapest(graph, goal)
    assert at_most(result.lower_bound, best)
    if result:
        assert (result.path[0], result.path[-1]) == (0, goal) and len(set(result.path)) == len(
            result.path
        )
        assert close(result.cost, networkx.path_weight(graph, result.path, "weight"))
        assert result.status == "feasible" or close(result.cost, best)
    else:
        assert result.status == "unknown" or best == inf
    return best


def searches(seed, method, direction, **options):
    graph = random_space(seed)
    options |= {"method": method, "direction": direction}
    if seed % 3:
        options["heuristic"] = estimates(graph, 8, seed)
    if seed % 5 == 1:
        options["backward_heuristic"] = estimates(graph.reverse(), 0, seed)
    yield graph, find_path(graph, 0, 8, **options)
    yield (
        graph,
        find_path(as_function(graph), 0, 8, predecessors=as_function(graph.reverse()), **options),
    )


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_keeps_its_promise(method, direction):
    for seed in seeds(120):
        for graph, result in searches(seed, method, direction):
            best = check(result, graph, 8)
            if best == inf:
                assert result.status == ("unknown" if method == "beam" else "impossible")
            elif method in OPTIMAL or (method in ("bfs", "iddfs") and seed % 4 == 0):
                assert result.status == "optimal", seed
            else:
                assert result
            if result and method in ("bfs", "iddfs") and direction != "both":
                assert len(result.path) - 1 == networkx.shortest_path_length(graph, 0, 8)


@pytest.mark.parametrize("direction", ["forward", "both"])
@pytest.mark.parametrize("method", METHODS)
def test_limits_hide_no_path_that_lies_within_them(method, direction):
    for seed in seeds(80):
        for graph, result in searches(seed, method, direction, max_depth=seed % 5):
            check(result, graph, 8)
            within = cheapest(graph, 8, seed % 5)
            assert bool(result) == (within < inf) and (
                not result or len(result.path) - 1 <= seed % 5
            )
            assert not result or method not in OPTIMAL or close(result.cost, within)
        for graph, result in searches(seed, method, direction, max_cost=seed % 7):
            assert bool(result) == at_most(check(result, graph, 8), seed % 7), seed
        for graph, result in searches(seed, method, direction, max_expansions=seed % 6):
            check(result, graph, 8)


@pytest.mark.parametrize("remember", [True, False])
@pytest.mark.parametrize("method", ["astar", "bfs", "dfs", "backtrack", "iddfs", "idastar"])
def test_with_and_without_memory(method, remember):
    for seed in seeds(60):
        for graph, result in searches(seed, method, "forward", remember=remember):
            assert bool(result) == (check(result, graph, 8) < inf) and result.status != "unknown"
            assert method not in OPTIMAL or result.status != "feasible"


def test_weighted_astar_stays_within_its_weight_and_a_narrow_beam_is_honest():
    for seed in seeds(150):
        for graph, result in searches(seed, "astar", "forward", weight=2.5):
            assert not result or at_most(result.cost, 2.5 * check(result, graph, 8))
        for graph, result in searches(seed, "beam", "forward", width=1):
            check(result, graph, 8)
            assert result or (result.status, result.stopped_by) == ("unknown", "width")


@pytest.mark.parametrize("method", ["astar", "bfs", "backtrack", "idastar", "iddfs"])
def test_find_all_gives_each_goal_state_once(method):
    for seed in seeds(60):
        graph = random_space(seed)
        costs = {
            s: c
            for s, c in networkx.shortest_path_length(graph, 0, weight="weight").items()
            if s % 2
        }
        for problem in (graph, as_function(graph)):
            found = list(find_all(problem, 0, lambda state: state % 2, method=method))
            assert sorted(result.path[-1] for result in found) == sorted(costs)
            for result in found:
                check(result, graph, result.path[-1])
            if method in OPTIMAL:
                assert [result.cost for result in found] == pytest.approx(sorted(costs.values()))


def test_distances_agree_with_networkx():
    for seed in seeds(60):
        graph = random_space(seed)
        true_costs = networkx.shortest_path_length(graph, 0, weight="weight")
        for problem in (graph, as_function(graph)):
            assert dict(distances(problem, 0).items()) == pytest.approx(true_costs)
            near = {state: cost for state, cost in true_costs.items() if at_most(cost, 2)}
            assert dict(distances(problem, 0, max_cost=2)) == pytest.approx(near)
            shallow = {state: cost for state in graph if (cost := cheapest(graph, state, 2)) < inf}
            assert dict(distances(problem, 0, max_depth=2)) == pytest.approx(shallow | {0: 0})
            part = distances(problem, 0, max_expansions=3)
            assert dict(part) == pytest.approx({state: true_costs[state] for state in part})


@pytest.mark.parametrize("costs", [[1], [1, 2**0.5], [0, 0.001, 1, 3], [0.5, 0.6, 1e6]])
def test_large_graphs_by_buckets(costs):
    for seed in seeds(2):
        graph, chance = (
            networkx.gnm_random_graph(1500, 3500, seed, directed=True),
            random.Random(seed),
        )
        for _, _, edge in graph.edges(data=True):
            edge["weight"] = chance.choice(costs)
        ours = Graph(graph)
        start = max(graph, key=graph.out_degree)
        true_costs = networkx.shortest_path_length(graph, start, weight="weight")
        assert dict(distances(ours, start)) == pytest.approx(true_costs)
        for limit in ({"max_expansions": 5}, {"max_expansions": 300}, {"max_cost": 2}):
            part = distances(ours, start, **limit)
            assert start in part and dict(part) == pytest.approx(
                {state: true_costs[state] for state in part}
            )
        for goal in range(25):
            result, best = find_path(ours, start, goal), true_costs.get(goal, inf)
            assert result.lower_bound == pytest.approx(best) and result.status in (
                "optimal",
                "impossible",
            )
            assert not result or close(
                sum(graph[a][b]["weight"] for a, b in pairwise(result.path)), best
            )
            assert at_most(find_path(ours, start, goal, max_expansions=40).lower_bound, best)
            assert bool(find_path(ours, start, goal, max_cost=5)) == at_most(best, 5)


def test_a_move_that_both_sides_cut_off_counts_once_in_the_bound():
    graph = {"a": {"z": 2, "b": 1, "c": 1}}
    result = find_path(graph, "a", "z", direction="both", max_cost=1)
    assert (result.status, result.lower_bound) == ("unknown", 2)
