"""Best-first AND/OR search over a tree, after Bratko's *Prolog Programming for AI*.

The candidate tree with the least F-value grows until its F passes a bound, which is the point at
which another candidate would be better. A node that is met twice is searched twice.
"""

from collections.abc import Callable
from math import inf
from typing import Final, final

from librt.vecs import append
from mypy_extensions import i64

from subgoal.andor.explorer import Explorer
from subgoal.andor.labels import NO_WAY
from subgoal.core.arrays import flags
from subgoal.core.costs import ROUNDING
from subgoal.core.flat import REQUEST
from subgoal.model.errors import SubgoalError, overflow_error

UNNAMED: Final = -1

# What came of growing a tree.
GROWING: Final = 0
YES: Final = 1  # solved
NO: Final = 2  # not within its bound
NEVER: Final = 3

_NO_SUBTREES: Final[list["Tree"]] = []


def refuse_if_unordered(has_negative_costs: bool, has_fractions: bool, method: str) -> None:
    if has_negative_costs or has_fractions:
        found = "negative costs" if has_negative_costs else "ways that use a fraction of a unit"
        raise SubgoalError(f"the method {method} cannot take {found}; the default method can")


@final
class Tree:
    """A leaf until it has `subtrees`, which are ordered by F with the solved ones last.

    F is `arc + scale * H`, where H is the estimate of a leaf, the least F of an OR list, or
    `own_cost` plus all the F of an AND list. `way` is the way that taking this tree chooses.
    """

    def __init__(self, node: i64, way: i64, arc: float, scale: float, f: float) -> None:
        self.node = node
        self.way = way
        self.arc = arc
        self.scale = scale
        self.f = f
        self.own_cost = 0.0
        self.bound = inf
        self.is_and = False
        self.is_solved = False
        self.subtrees = _NO_SUBTREES

    def revise(self) -> None:
        if self.is_and:
            backed_up = self.own_cost
            for subtree in self.subtrees:
                backed_up += subtree.f
        else:
            backed_up = self.subtrees[0].f
        self.f = self.arc + self.scale * backed_up
        if self.f == inf:
            raise overflow_error()

    def bound_for_first(self) -> float:
        bound = (self.bound - self.arc) / self.scale
        if not self.is_and:
            return min(bound, self.subtrees[1].f) if len(self.subtrees) > 1 else bound
        for place in range(1, len(self.subtrees)):
            bound -= self.subtrees[place].f
        return bound - self.own_cost

    def put_back_first(self) -> None:
        """Move the first subtree to its place: before its equals, and before any solved one."""
        subtrees = self.subtrees
        moved = subtrees[0]
        f = inf if moved.is_solved else moved.f * (1.0 - ROUNDING)
        place: i64 = 1
        while place < len(subtrees) and not subtrees[place].is_solved and subtrees[place].f < f:
            subtrees[place - 1] = subtrees[place]
            place += 1
        subtrees[place - 1] = moved


def _by_f(tree: Tree) -> float:
    return tree.f


@final
class Bratko:
    """An engine. `path` leads from the root to the tree being grown."""

    def __init__(self, explorer: Explorer, max_cost: float) -> None:
        self.explorer = explorer
        self.expanded: i64 = 0
        self.generated: i64 = 1
        self.stride: i64 = 256
        self.root = Tree(explorer.root, NO_WAY, 0.0, 1.0, explorer.estimate[explorer.root])
        self.root.bound = max_cost
        self.outcome: i64 = GROWING
        self.path = [self.root]
        # Told of each leaf visited, whether it was expanded, and the trees revised after it.
        self.watcher: Callable[[Tree, bool, list[tuple[Tree, int]]], None] | None = None
        self._graph = explorer.graph
        self._is_ancestor = flags(explorer.graph.node_count())
        self._revised: list[tuple[Tree, int]] = []

    def step(self, allowance: i64) -> bool:
        while self.outcome == GROWING:
            leaf = self._descend()
            is_known_goal = leaf.node == UNNAMED or self._is_goal(leaf.node)
            if not is_known_goal:
                if allowance == 0:
                    return False
                allowance -= 1
                if self.explorer.is_tip[leaf.node]:
                    self.explorer.expand(leaf.node)
                    refuse_if_unordered(False, self._graph.has_fractions, "bratko")
            is_expanded = not (is_known_goal or self._is_goal(leaf.node))
            self._back_up(self._expand(leaf) if is_expanded else self._solve(leaf))
            if self.watcher is not None:
                self.watcher(leaf, is_expanded, self._revised)
                self._revised = []
        return True

    def _descend(self) -> Tree:
        # A tree within its bound has its first subtree within the bound that it passes down. Not
        # testing that again is what keeps 0.4 + 0.1 from bouncing for ever.
        tree = self.path[-1]
        while tree.subtrees:
            self._mark(tree, True)
            first = tree.subtrees[0]
            first.bound = tree.bound_for_first()
            self.path.append(first)
            tree = first
        return tree

    def _mark(self, tree: Tree, is_ancestor: bool) -> None:
        if tree.node != UNNAMED:
            self._is_ancestor[tree.node] = is_ancestor

    def _goal_way(self, node: i64) -> i64:
        graph = self._graph
        for way in range(graph.first_way[node], graph.end_way[node]):
            if graph.need_count(way) == 0 and graph.way_cost[way] == 0.0:
                return way
        return NO_WAY

    def _is_goal(self, node: i64) -> bool:
        return self._goal_way(node) != NO_WAY

    def _solve(self, leaf: Tree) -> i64:
        leaf.f = leaf.arc
        return YES

    def _expand(self, leaf: Tree) -> i64:
        graph = self._graph
        self.expanded += i64(graph.name(leaf.node) is not REQUEST)
        while len(self._is_ancestor) < graph.node_count():
            self._is_ancestor = append(self._is_ancestor, False)
        self._mark(leaf, True)
        first = graph.first_way[leaf.node]
        end = graph.end_way[leaf.node]
        if end - first == 1 and graph.need_count(first) > 0:
            return GROWING if self._grow_and(leaf, first) else NEVER
        subtrees: list[Tree] = []
        for way in range(first, end):
            arc = graph.way_cost[way] / graph.makes(way)
            subtree: Tree | None
            if graph.need_count(way) == 1:
                subtree = self._leaf(way, graph.first_need[way], arc)
            else:
                subtree = Tree(UNNAMED, way, arc, 1.0, arc)
                if graph.need_count(way) > 1 and not self._grow_and(subtree, way):
                    continue
            if subtree is not None:
                subtrees.append(subtree)
        return GROWING if self._attach(leaf, subtrees) else NEVER

    def _leaf(self, way: i64, need: i64, way_cost: float) -> Tree | None:
        """None for a node that cannot be solved here: its own ancestor, or one estimated so."""
        graph = self._graph
        node = graph.need_node[need]
        estimate = self.explorer.estimate[node]
        if self._is_ancestor[node] or estimate == inf:
            return None
        self.generated += 1
        scale = graph.amount(need) / graph.makes(way)
        arc = way_cost + scale * graph.arc_cost(need)
        return Tree(node, way, arc, scale, arc + scale * estimate)

    def _grow_and(self, tree: Tree, way: i64) -> bool:
        graph = self._graph
        subtrees: list[Tree] = []
        for need in range(graph.first_need[way], graph.first_need[way + 1]):
            leaf = self._leaf(way, need, 0.0)
            if leaf is None:
                return False
            subtrees.append(leaf)
        tree.is_and = True
        if tree.node != UNNAMED:  # an unnamed node has it on the arc into it
            tree.own_cost = graph.way_cost[way] / graph.makes(way)
        return self._attach(tree, subtrees)

    def _attach(self, tree: Tree, subtrees: list[Tree]) -> bool:
        if not subtrees:
            return False
        if len(subtrees) > 16:
            subtrees.sort(key=_by_f)
        for placed in range(1, len(subtrees)):
            moved = subtrees[placed]
            place = placed
            while place > 0 and moved.f < subtrees[place - 1].f * (1.0 - ROUNDING):
                subtrees[place] = subtrees[place - 1]
                place -= 1
            subtrees[place] = moved
        tree.subtrees = subtrees
        tree.revise()
        return True

    def _back_up(self, outcome: i64) -> None:
        """Carry the outcome of the last tree on the path up to one that may go on growing."""
        while True:
            tree = self.path[-1]
            if outcome == GROWING and tree.f > tree.bound + ROUNDING * tree.f:
                outcome = NO
            tree.is_solved = outcome == YES
            if self.watcher is not None:
                self._revised.append((tree, outcome))
            if outcome == GROWING:
                return
            if len(self.path) == 1:
                self.outcome = outcome
                return
            self._mark(self.path.pop(), False)
            outcome = self._combine(self.path[-1], outcome)

    def _combine(self, parent: Tree, outcome: i64) -> i64:
        """What the outcome of its first subtree makes of `parent`."""
        if outcome == NEVER:
            if parent.is_and or len(parent.subtrees) == 1:
                return NEVER
            parent.subtrees.pop(0)
        elif outcome == YES and not parent.is_and:
            parent.subtrees = parent.subtrees[:1]
        else:
            parent.put_back_first()
        parent.revise()
        return YES if parent.subtrees[0].is_solved else GROWING

    def lower_bound(self) -> float:
        """Ends the search: the F-values above the tree being grown are brought up to date."""
        if self.outcome == NEVER:
            return inf
        while len(self.path) > 1:
            self.path.pop()
            self._combine(self.path[-1], NO)
        return self.root.f

    def ways_used(self) -> set[int]:
        """The ways in the solution tree. A node that it holds twice may have two."""
        used: set[int] = set()
        waiting = [self.root]
        while waiting:
            tree = waiting.pop()
            if tree.way != NO_WAY:
                used.add(tree.way)
            if not tree.subtrees and tree.node != UNNAMED:
                used.add(self._goal_way(tree.node))
            waiting += tree.subtrees
        return used
