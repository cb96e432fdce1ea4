"""The bill as a CP-SAT model."""

from collections import defaultdict
from fractions import Fraction
from math import inf, isclose, lcm
from typing import Any

from subgoal.andor.labels import Labels
from subgoal.core.components import Components
from subgoal.core.costs import PROOF_TOLERANCE
from subgoal.core.cpsat import Levels, Prover, new_model, whole_costs
from subgoal.core.driver import Driver

_MOST_RUNS = 2**40
_LARGEST_DENOMINATOR = 10**6


def best_runs(
    costs: Labels,
    components: Components,
    known: dict[int, float],
    known_cost: float,
    driver: Driver,
) -> tuple[dict[int, float], float] | None:
    """The runs of the best bill found and a lower bound; None if the numbers do not fit the solver.

    Nodes that are free are left out: their plans can be run as often as is needed.
    """
    graph = costs.graph
    model = new_model()
    levels = Levels(model, components)
    runs: dict[int, Any] = {}
    most_runs: list[int] = []
    balance: dict[int, list[tuple[float, Any]]] = defaultdict(list)
    balance[components.root].append((-1.0, 1))
    for node in components.order.content():
        for way in range(graph.first_way[node], graph.end_way[node]) if costs.cost[node] else ():
            # A run costs at least what it does in fractions, which bounds how many there can be.
            run_cost = costs.value(way) * graph.makes(way)
            if run_cost == inf or graph.needs_itself(way):
                continue
            most_runs.append(int(min(known_cost * (1 + PROOF_TOLERANCE) / run_cost, _MOST_RUNS)))
            runs[way] = model.new_int_var(0, most_runs[-1], "")
            model.add_hint(runs[way], min(int(known.get(way, 0)), most_runs[-1]))
            is_used = model.new_bool_var("")
            model.add(runs[way] == 0).only_enforce_if(~is_used)
            balance[node].append((graph.makes(way), runs[way]))
            for need in range(graph.first_need[way], graph.first_need[way + 1]):
                if costs.cost[needed := graph.need_node[need]]:
                    balance[needed].append((-graph.amount(need), runs[way]))
                    levels.order(node, needed, is_used)
    if _MOST_RUNS in most_runs or not all(_add_balance(model, terms) for terms in balance.values()):
        return None
    prices, scale = whole_costs([graph.own_cost(way, True) for way in runs], most_runs)
    model.minimize(sum(price * count for price, count in zip(prices, runs.values(), strict=True)))
    if model.validate():
        return None
    prover = Prover(model)
    prover.run(driver)
    if not prover.has_solution:
        return known, -inf
    found = {way: float(prover.solver.value(count)) for way, count in runs.items()}
    return {way: count for way, count in found.items() if count}, prover.bound / scale


def _add_balance(model: Any, terms: list[tuple[float, Any]]) -> bool:
    """Supply covers demand. False if the amounts are no simple fractions."""
    shares = [Fraction(amount).limit_denominator(_LARGEST_DENOMINATOR) for amount, _ in terms]
    scale = lcm(*(share.denominator for share in shares))
    is_exact = all(
        isclose(share, amount, rel_tol=1e-14)
        for share, (amount, _) in zip(shares, terms, strict=True)
    )
    if not is_exact or max(map(abs, shares)) * scale > _MOST_RUNS:
        return False
    model.add(
        sum(int(share * scale) * count for share, (_, count) in zip(shares, terms, strict=True))
        >= 0
    )
    return True
