"""Tables, and the runners-up."""

import csv
from itertools import islice

import problems
from harness import Row, agree, data_folder, expected, process_megabytes, race, seconds, versus

from subgoal import load, plans, solve


def bench_table(options):
    path = problems.written(options.scratch / "parts.csv", problems.parts_rows(1_000_000))

    def read_only():
        with path.open(newline="") as file:
            list(csv.reader(file))

    yield from versus(
        "a table of 1M rows, loaded and solved",
        lambda: solve(load(path)).cost,
        {"list(csv.reader(file))": read_only},
    )
    size = process_megabytes(f"from subgoal import *; assert solve(load({str(path)!r}))")
    yield Row("the same: peak memory", f"{size:.0f} MB")


def bench_best_paths(options):
    import networkx

    edges = [
        (a, b, cost) for a, row in problems.random_edges(10_000).items() for b, cost in row.items()
    ]
    for kind in (networkx.DiGraph, networkx.Graph):
        graph = kind()
        graph.add_weighted_edges_from(edges)

        def theirs():
            paths = islice(networkx.shortest_simple_paths(graph, 0, 9_999, "weight"), 100)
            return [networkx.path_weight(graph, path, "weight") for path in paths]

        yield from versus(
            f"100 best paths, a networkx {kind.__name__} of 10,000 nodes",
            lambda: [plan.cost for plan in islice(plans(graph, 0, goal=9_999), 100)],
            {"networkx": theirs},
            repeats=2,
        )


def bench_recipes(options):
    for name in ("adventureworks", "minecraft"):
        folder = data_folder(options, name)
        graph, rows = load(folder / "parts.csv"), expected(folder)
        for row in rows:
            result = solve(graph, row["item"])
            assert result.status == ("optimal" if row["cost"] else "impossible"), row
            assert not result or agree(result.cost, float(row["cost"])), row
        yield Row(f"{name}: items with the right cost", f"all {len(rows):,}")
    times = sorted(race(lambda: list(islice(plans(graph, row["item"]), 100)))[0][0] for row in rows)
    yield Row("100 best Minecraft plans: the slowest item", seconds(times[-1]))
