"""Tells the driver when a search has taken its share of the machine's memory."""

from pathlib import Path

import psutil

# The rest is head-room: arrays double as they grow, and the result has yet to be worked out.
_SHARE = 1 / 3
_CONTAINER_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")


class MemoryWatch:
    """Measures growth from the moment that it is made."""

    def __init__(self, max_memory: float | None) -> None:
        self._process = psutil.Process()
        self._first = self._process.memory_info().rss
        self._allowed = self._room() * _SHARE if max_memory is None else max_memory

    def _room(self) -> int:
        rooms = [psutil.virtual_memory().available]
        for name in _CONTAINER_LIMITS:
            limit = Path("/sys/fs/cgroup", name)
            if limit.is_file() and (text := limit.read_text().strip()).isdigit():
                rooms.append(int(text) - self._first)
        if hasattr(psutil, "RLIMIT_AS") and (cap := self._process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            rooms.append(cap - self._process.memory_info().vms)
        return min(rooms)

    def is_exceeded(self) -> bool:
        return self._process.memory_info().rss - self._first > self._allowed
