"""The search tree of the best-first AND/OR program: leaves and trees, solved or not."""

from __future__ import annotations

from math import inf
from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from subgoal.core.costs import ROUNDING
from subgoal.model.errors import overflow_error

UNNAMED: Final = -1


@final
@mypyc_attr(acyclic=True)  # kept from the garbage collector, which would double the time
class Tree:
    """A leaf until it has a `first` subtree. The rest follow by `next`, in order of F, solved last.

    F is `arc + scale * H`, where H is the estimate of a leaf, the least F of an OR list, or the
    sum of an AND list. `way` is the way that taking this tree chooses.
    """

    def __init__(self, node: i64, way: i64, arc: float, scale: float, f: float) -> None:
        self.f = f
        self.arc = arc
        self.scale = scale
        self.first: Tree | None = None
        self.next: Tree | None = None
        self.node = i32(node)
        self.is_and = False
        self.is_solved = False
        self.way = way

    def subtrees(self) -> list[Tree]:
        subtrees: list[Tree] = []
        subtree = self.first
        while subtree is not None:
            subtrees.append(subtree)
            subtree = subtree.next
        return subtrees

    def revise(self) -> None:
        first = self.first
        assert first is not None
        self.f = self.arc + self.scale * (first.f + (_sum_from(first.next) if self.is_and else 0.0))
        if self.f == inf:
            raise overflow_error()

    def bound_for(self, first: Tree, own_bound: float) -> float:
        bound = own_bound - self.arc
        if self.scale != 1.0:  # a division at every level would be a tenth of the time
            bound /= self.scale
        if self.is_and:
            return bound - _sum_from(first.next)
        return bound if first.next is None else min(bound, first.next.f)

    def insert(self, subtree: Tree) -> None:
        """Put `subtree` before its equals, and before any that is solved."""
        f = inf if subtree.is_solved else subtree.f * (1.0 - ROUNDING)
        before: Tree | None = None
        after = self.first
        while after is not None and not after.is_solved and after.f < f:
            before = after
            after = after.next
        subtree.next = after
        if before is None:
            self.first = subtree
        else:
            before.next = subtree


def _sum_from(subtree: Tree | None) -> float:
    total = 0.0
    while subtree is not None:
        total += subtree.f
        subtree = subtree.next
    return total


def dismantle(trees: list[Tree]) -> None:
    """Free trees link by link: left to free each other, deep ones would overflow the C stack."""
    while trees:
        tree = trees.pop()
        if tree.next is not None:
            trees.append(tree.next)
        if tree.first is not None:
            trees.append(tree.first)
        tree.first = None
        tree.next = None
