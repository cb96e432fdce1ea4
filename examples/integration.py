"""Symbolic integration by reduction, with SymPy's algebra as the slow step, on a process pool.

A node is an integrand. A way is a rule that turns it into simpler ones, and its label says how to
put their integrals together. Run it with a file name to keep a journal: a second run then replays
the algebra instead of doing it.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

import sympy
from sympy import cos, exp, log, sin
from sympy.abc import u, x

from subgoal import Way, solve

KNOWN = {exp(x): exp(x), sin(x): -cos(x), cos(x): sin(x), 1 / x: log(x)}
PARTS = sympy.symbols("I0:20")  # in a label, the integrals of the needs


def from_table(integrand):
    base, power = integrand.as_base_exp()
    if integrand == 1 or (base == x and power.is_number and power != -1):
        return x * integrand / (1 if integrand == 1 else power + 1)
    return KNOWN.get(integrand)


def rule(name, formula, *needs):
    return Way(*needs, cost=1, label=(name, str(formula)))


def ways(integrand):
    constant, rest = integrand.as_independent(x, as_Add=False)
    if (known := from_table(integrand)) is not None:
        yield rule("table", known)
    elif constant != 1:
        yield rule("constant factor", constant * PARTS[0], rest)
    elif integrand.is_Add:
        yield rule("sum", sum(PARTS[: len(integrand.args)]), *integrand.args)
    else:
        yield from rewritings(integrand)
        yield from substitutions(integrand)
        yield from by_parts(integrand)


def rewritings(integrand):
    expanded = (
        sympy.apart(integrand, x) if integrand.is_rational_function(x) else integrand.expand()
    )
    if expanded != integrand:
        yield rule("expand", PARTS[0], expanded)


def substitutions(integrand):
    inners = {part for part in sympy.preorder_traversal(integrand) if part.has(x)} - {x, integrand}
    for inner in sorted(inners, key=str):
        outer = sympy.simplify(integrand / inner.diff(x)).subs(inner, u)
        if not outer.has(x):
            formula = sympy.Function("at")(PARTS[0], inner)
            yield rule(f"u = {inner}", formula, outer.subs(u, x))


def by_parts(integrand):
    for factor in {*sympy.Mul.make_args(integrand), sympy.Integer(1)}:
        if (antiderivative := from_table(factor)) is not None:
            other = integrand / factor
            remaining = sympy.simplify(antiderivative * other.diff(x))
            yield rule(f"by parts, dv = {factor}", other * antiderivative - PARTS[0], remaining)


def integral(plan, integrand):
    step = plan[integrand]
    parts = {part: integral(plan, need.node) for part, need in zip(PARTS, step.needs, strict=False)}
    formula = sympy.sympify(step.label[1]).xreplace(parts)
    return formula.replace(sympy.Function("at"), lambda found, inner: found.subs(x, inner))


if __name__ == "__main__":
    problem = x**2 * exp(x) + x * cos(x**2) + x * log(x)
    with ProcessPoolExecutor() as pool:
        result = solve(
            ways,
            problem,
            heuristic=lambda integrand: 1,  # every integrand takes at least one rule
            executor=pool,
            timeout=120,
            journal=sys.argv[1] if len(sys.argv) > 1 else None,
            encode=sympy.srepr,
            decode=sympy.sympify,  # this evaluates text, so replay only journals that you trust
        )
    for step in reversed(result.plan.steps):
        print(f"{step.node!s:45} {step.label[0]}")
    answer = integral(result.plan, problem)
    print(f"{result.status}, {result.cost} rules:", answer)
    print("checked by differentiation:", sympy.simplify(answer.diff(x) - problem) == 0)
