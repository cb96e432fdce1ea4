import json

import pytest
from support import CASES

from subgoal import FormatError, Need, SubgoalError, Way, load, solve

NODES = {
    "x": {"op": "x", "eclass": "X"},
    "add": {"op": "+", "eclass": "S", "children": ["x", "x"], "cost": 2},
    "y": {"op": "y", "eclass": "Y", "cost": 0.5},
    "free": {"op": "0", "eclass": "S", "cost": 0, "subsumed": True},
    "twice": {"op": "neg", "eclass": "T", "children": ["free"]},
}


def egraph(roots, nodes=NODES):
    return json.dumps({"nodes": nodes, "root_eclasses": roots, "class_data": {}})


def test_classes_are_nodes_and_subsumed_nodes_are_not_chosen(parse):
    result = solve(parse(egraph(["T"]), "e.json"))
    assert result.cost == 5 and result.plan.choices == {"X": "x", "S": "add", "T": "twice"}


def test_roots_count_each_time_and_unknown_ones_are_noted(parse):
    for content in (
        egraph(["S", "Y", "S", "gone"]).encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")
    ):
        result = solve(parse(content, "e.json"))
        assert result.cost == 8.5 and "'gone'" in result.notes[0]


def test_with_no_roots_a_start_is_asked_for(parse):
    graph = parse(egraph([]), "e.json")
    assert solve(graph, "Y").cost == 0.5
    with pytest.raises(SubgoalError, match="no start"):
        solve(graph)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"nodes": {\n"a": {"eclass": }}}', "line 2"),
        ("[1, 2]", "not an egraph-serialize file"),
        (
            egraph(["A"], {"a": {"eclass": "A", "children": ["b"]}}),
            "e-node 'a': its child 'b' is no e-node",
        ),
        (egraph(["A"], {"a": {"eclass": "A", "cost": None}}), "e-node 'a'.*cost"),
        (egraph(["A"], {"a": {"eclass": "A", "cost": float("nan")}}), "line 1"),
        (egraph(["gone"]), "no root is an e-class"),
        ('{"class_data": ' + "[" * 100_000, "cannot be read"),
    ],
    ids=range(7),
)
def test_bad_egraphs_are_refused(parse, content, message):
    with pytest.raises(FormatError, match=message):
        parse(content, "e.json")


def test_the_textbook_facts():
    assert solve(load(CASES / "textbook" / "and-or.pl"), method="bratko").cost == 8


def test_the_whole_notation(parse):
    graph = parse(
        """/* a comment. with a stop */ :- op(600, xfx, --->).
        'The goal' ---> or : [b/1.5, 2].  % another
        b ---> and:[]. 2 ---> or:[].
        h(b, 2). h(_, 1).""",
        "facts.pl",
    )
    assert dict(graph) == {"The goal": [Way(Need("b", cost=1.5)), Way("2")], "b": [Way()], "2": []}
    assert graph.estimates == {"The goal": 1, "b": 2, "2": 1}
    assert solve(parse("a ---> и:[b, c]. цель(b). цель(c).", "facts.txt")).cost == 2


@pytest.mark.parametrize(
    "clause",
    [
        "p(a).",
        "goal(X).",
        "goal(a) :- true.",
        "a ---> xor:[b].",
        "a ---> or:[b/x].",
        "a ---> or:[b]",
        "/* open",
        ":- foo\nb ---> or:[c].",
    ],
)
def test_any_other_clause_is_refused_with_its_line(parse, clause):
    with pytest.raises(FormatError, match=f"line {2 + clause.count(chr(10))}:"):
        parse(f"goal(z).\n{clause}", "facts.pl")
