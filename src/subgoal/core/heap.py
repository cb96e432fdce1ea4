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


def _is_less(key: float, item: i64, other_key: float, other_item: i64) -> bool:
    return key < other_key or (key == other_key and item < other_item)


@final
class Heap:
    """Ints under float keys, least first. Among equal keys the lesser int leaves first.

    It is a binary heap with a queue beside it. An entry that is no less than the last in the queue
    joins the queue, so where entries come in order, as with equal costs, nothing is sifted.
    """

    def __init__(self) -> None:
        self.size: i64 = 0
        self._keys = vec[float]()
        self._items = vec[i64]()
        self._heaped: i64 = 0
        self._queue_keys = vec[float]()
        self._queue_items = vec[i64]()
        self._head: i64 = 0
        self._tail: i64 = 0

    def _is_queue_first(self) -> bool:
        head = self._head
        return head < self._tail and (
            self._heaped == 0
            or _is_less(
                self._queue_keys[head], self._queue_items[head], self._keys[0], self._items[0]
            )
        )

    def least_key(self) -> float:
        if self._is_queue_first():
            return self._queue_keys[self._head]
        return self._keys[0] if self._heaped else inf

    def least_item(self) -> i64:
        return self._queue_items[self._head] if self._is_queue_first() else self._items[0]

    def in_order(self) -> list[int]:
        entries = [(self._keys[place], self._items[place]) for place in range(self._heaped)]
        for place in range(self._head, self._tail):
            entries.append((self._queue_keys[place], self._queue_items[place]))
        return [item for _, item in sorted(entries)]

    def push(self, key: float, item: i64) -> None:
        self.size += 1
        last = self._tail - 1
        if last < self._head or _is_less(
            self._queue_keys[last], self._queue_items[last], key, item
        ):
            self._enqueue(key, item)
            return
        if self._heaped == len(self._keys):
            self._keys = append(self._keys, key)
            self._items = append(self._items, item)
        self._heaped += 1
        self._rise(self._heaped - 1, key, item)

    def _enqueue(self, key: float, item: i64) -> None:
        if self._tail == len(self._queue_keys):
            if 2 * self._head <= self._tail:
                self._queue_keys = append(self._queue_keys, key)
                self._queue_items = append(self._queue_items, item)
            else:
                self._tail -= self._head
                for place in range(self._tail):
                    self._queue_keys[place] = self._queue_keys[self._head + place]
                    self._queue_items[place] = self._queue_items[self._head + place]
                self._head = 0
        self._queue_keys[self._tail] = key
        self._queue_items[self._tail] = item
        self._tail += 1

    def pop(self) -> i64:
        self.size -= 1
        if self._is_queue_first():
            self._head += 1
            return self._queue_items[self._head - 1]
        keys = self._keys
        items = self._items
        least = items[0]
        self._heaped -= 1
        last = self._heaped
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
        keys = self._keys
        items = self._items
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
