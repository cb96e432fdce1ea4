"""A search that cannot get its arrays raises MemoryError, and is freed without a crash."""

import subprocess
import sys

import pytest

SCRIPT = """
import resource, sys, numpy, psutil
from scipy.sparse import eye_array
from subgoal import Graph, find_path

graph = Graph(eye_array(1_000_000, k=1, format="csr"))
find_path(graph, 0, 0, method="idastar")  # makes the arcs, and borrows no array
room = psutil.Process().memory_info().vms + 2_000_000
resource.setrlimit(resource.RLIMIT_AS, (room, room))
hoard = []  # takes what the allocator still holds from earlier
try:
    while True:
        hoard.append(numpy.empty(500_000))
except MemoryError:
    pass
try:
    find_path(graph, 0, 5, method=sys.argv[1])
except MemoryError:
    print("MemoryError")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
@pytest.mark.parametrize("method", ["astar", "bfs"])
def test_a_search_that_gets_no_memory(method):
    ran = subprocess.run([sys.executable, "-c", SCRIPT, method], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "MemoryError\n", "")
