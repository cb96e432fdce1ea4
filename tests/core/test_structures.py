import heapq
import random

import networkx
from support import random_graph, seeds

from subgoal import Graph
from subgoal.core.components import Components
from subgoal.core.heap import Heap
from subgoal.core.ids import IdTable


def test_the_heap_agrees_with_heapq():
    for seed in seeds(30):
        chance, ours, theirs = random.Random(seed), Heap(), []
        for step in range(400):
            if theirs and chance.random() < 0.45:
                assert (ours.least_key(), ours.pop()) == heapq.heappop(theirs)
            else:
                entry = (float(chance.randrange(5) + seed % 2 * step), chance.randrange(50))
                ours.push(*entry)
                heapq.heappush(theirs, entry)
        assert ours.in_order() == [item for _, item in sorted(theirs)]


def test_ids_agree_with_a_dict():
    chance, ours, theirs = random.Random(1), IdTable(), {}
    kinds = [lambda n: n, float, str, lambda n: (n, -n), lambda n: -n, lambda n: n << 61]
    for _ in range(3000):
        value = chance.choice(kinds)(chance.randrange(400))
        assert ours.find(value) == theirs.get(value, -1)
        assert ours.intern(value) == theirs.setdefault(value, len(theirs))


def test_components_agree_with_networkx():
    for seed in seeds(100):
        graph = Graph(random_graph(seed, 12))
        needs = networkx.DiGraph(
            {n: [k.node for w in ways for k in w.full_needs()] for n, ways in graph.items()}
        )
        found = Components(*graph.rooted(0))
        while not found.step(1):
            pass
        number = {node: found.component_of[place] for place, node in enumerate(graph)}
        reached = needs.subgraph({0} | networkx.descendants(needs, 0))
        groups = list(networkx.strongly_connected_components(reached))
        assert found.count() == len(groups) and all(
            len({number[n] for n in group}) == 1 for group in groups
        )
        assert all(number[user] >= number[needed] for user, needed in reached.edges)
