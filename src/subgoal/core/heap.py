"""The priority queue of every best-first engine."""

from math import inf
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

_ID_BITS: Final = 32
_ID_MASK: Final = 0xFFFFFFFF
_LAST_RANK: Final = 1073741824.0


def ranked(item: i64, share: float) -> i64:
    """`item`, marked so that among equal keys the lesser `share` (0 to 1) leaves first."""
    return (i64(int(min(share, 1.0) * _LAST_RANK)) << _ID_BITS) | item


def unranked(entry: i64) -> i64:
    return entry & _ID_MASK


@final
class Heap:
    """A binary min-heap of ints under float keys. Among equal keys the lesser int leaves first."""

    def __init__(self) -> None:
        self.keys = vec[float]()
        self.items = vec[i64]()
        self.size: i64 = 0

    def least_key(self) -> float:
        return self.keys[0] if self.size else inf

    def push(self, key: float, item: i64) -> None:
        if self.size == len(self.keys):
            self.keys = append(self.keys, key)
            self.items = append(self.items, item)
        self.size += 1
        self._rise(self.size - 1, key, item)

    def pop(self) -> i64:
        keys = self.keys
        items = self.items
        least = items[0]
        self.size -= 1
        last = self.size
        # The last entry nearly always belongs near the bottom, so the hole sinks all the way first.
        hole: i64 = 0
        child: i64 = 1
        while child < last:
            left = keys[child]
            right = keys[child + 1]
            child += i64(items[child + 1] < items[child] if right == left else right < left)
            keys[hole] = keys[child]
            items[hole] = items[child]
            hole = child
            child = 2 * hole + 1
        self._rise(hole, keys[last], items[last])
        return least

    def _rise(self, hole: i64, key: float, item: i64) -> None:
        keys = self.keys
        items = self.items
        while hole:
            parent = (hole - 1) >> 1
            above = keys[parent]
            if above < key or (above == key and items[parent] <= item):
                break
            keys[hole] = above
            items[hole] = items[parent]
            hole = parent
        keys[hole] = key
        items[hole] = item
