"""Extract from an egglog e-graph, paying once for what is shared, and give the term back to egglog.

It needs `pip install egglog`.
"""

import json
import tempfile
from pathlib import Path

from egglog import bindings

from subgoal import load, solve

PROGRAM = """
(datatype Math (Var String) (Slow Math :cost 10) (Add Math Math) (Fused Math :cost 15))
(let $expression (Fused (Var "x")))
(rewrite (Fused a) (Add (Slow a) (Slow a)))
(run 3)
"""


def run(egraph, text):
    return egraph.run_program(*egraph.parse_program(text))


def extract(egraph, name):
    """Definitions for egglog, one for each e-class of the plan; and the name of the last."""
    (root,) = egraph.parse_program(f"(check (= {name} {name}))")
    text = egraph.serialize([root.facts[0].left]).to_json()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "egraph.json").write_text(text)
        result = solve(load(Path(folder, "egraph.json")), objective="shared")
    enodes, names, definitions = json.loads(text)["nodes"], {}, []
    for step in result.plan:  # a step comes after the steps of its needs
        operator = enodes[step.label]["op"]
        if step.label.startswith("primitive"):
            names[step.node] = operator
        else:
            names[step.node] = f"$t{len(definitions)}"
            term = " ".join([operator, *(names[need.node] for need in step.needs)])
            definitions.append(f"(let {names[step.node]} ({term}))")
    return "\n".join(definitions), names[step.node]


if __name__ == "__main__":
    egraph = bindings.EGraph()
    run(egraph, PROGRAM)
    definitions, last = extract(egraph, "$expression")
    run(egraph, f"{definitions} (check (= {last} $expression))")
    print(definitions, "egglog agrees that this equals the expression", sep="\n")
