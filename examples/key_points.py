"""Route finding through key points: every route across the river takes one of its bridges.

So "get from a to z" is an OR over the bridges, and each is an AND of two smaller routes.
"""

from subgoal import Way, solve

ROADS = {"ab": 2, "ac": 3, "bd": 2, "cd": 1, "ce": 4, "df": 5, "eg": 1}
ROADS |= {"fh": 1, "hz": 4, "gi": 2, "iz": 2, "hi": 3}
ROADS |= {ends[::-1]: length for ends, length in ROADS.items()}
WEST, EAST, BRIDGES = "abcde", "hiz", "fg"


def ways(route):
    here, there = route
    if here == there:
        yield Way()
    elif here in WEST and there in EAST:
        for bridge in BRIDGES:
            yield Way(here + bridge, bridge + there, label=f"by the bridge at {bridge}")
    else:
        for (town, next_town), length in ROADS.items():
            if town == here:
                yield Way(next_town + there, cost=length, label=f"to {next_town}")


if __name__ == "__main__":
    print(solve(ways, "az"))
