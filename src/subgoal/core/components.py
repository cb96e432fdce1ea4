"""Strongly connected components, by Tarjan's algorithm without recursion."""

from typing import Final, final

from mypy_extensions import i64

from subgoal.core.arrays import Stack, ints
from subgoal.core.flat import FlatGraph

UNSEEN: Final = -1
_OPEN: Final = -2


@final
class Components:
    """The nodes that `root` can reach, grouped by loops, with needs before their users.

    Component c is `order.items[ends.items[c]:ends.items[c + 1]]`.
    """

    def __init__(self, graph: FlatGraph, root: i64) -> None:
        self.graph = graph
        self.root = root
        self.order = Stack()
        self.ends = Stack()
        self.ends.push(0)
        # A finished node holds its component; an open one, _OPEN less its place on `_waiting`.
        self.component_of = ints(graph.node_count(), UNSEEN)
        self.expanded: i64 = 0
        self.stride: i64 = 1 << 16
        self._waiting = Stack()
        self._suspended = Stack()  # (node, next need, lowest place reached) for each open call
        self._is_started = False

    def count(self) -> i64:
        return self.ends.size - 1

    def finish(self) -> "Components":
        self.step(self.graph.node_count())
        return self

    def step(self, allowance: i64) -> bool:
        """Visit at most `allowance` more nodes. True when none is left."""
        graph = self.graph
        need_node = graph.need_node
        component_of = self.component_of
        suspended = self._suspended
        last_visit = self.expanded + allowance
        if not self._is_started:
            if allowance == 0:
                return False
            self._is_started = True
            self._open(self.root)
        while suspended.size:
            frame = suspended.size - 3
            node = suspended.items[frame]
            need = suspended.items[frame + 1]
            lowest = suspended.items[frame + 2]
            end = graph.first_need[graph.end_way[node]]
            while need < end:
                mark = component_of[need_node[need]]
                if mark == UNSEEN:
                    break
                if mark < 0:
                    lowest = min(lowest, _OPEN - mark)
                need += 1
            if need < end:
                suspended.items[frame + 1] = need
                suspended.items[frame + 2] = lowest
                if self.expanded == last_visit:
                    return False
                self._open(need_node[need])
                continue
            suspended.size = frame
            if lowest == _OPEN - component_of[node]:
                self._close(lowest)
            else:
                suspended.items[frame - 1] = min(suspended.items[frame - 1], lowest)
        return True

    def _open(self, node: i64) -> None:
        place = self._waiting.size
        self.expanded += 1
        self.component_of[node] = _OPEN - place
        self._waiting.push(node)
        self._suspended.push(node)
        self._suspended.push(self.graph.first_need[self.graph.first_way[node]])
        self._suspended.push(place)

    def _close(self, place: i64) -> None:
        component = self.count()
        while self._waiting.size > place:
            member = self._waiting.pop()
            self.component_of[member] = component
            self.order.push(member)
        self.ends.push(self.order.size)
