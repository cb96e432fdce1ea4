"""The cheapest order in which to multiply a chain of matrices."""

from subgoal import Way, solve

# Matrix i has SIZES[i] rows and SIZES[i + 1] columns.
SIZES = [30, 35, 15, 5, 10, 20, 25]


def ways(span):
    first, last = span
    if first == last:
        yield Way()
    for split in range(first, last):
        products = SIZES[first] * SIZES[split + 1] * SIZES[last + 1]
        yield Way((first, split), (split + 1, last), cost=products)


def bracketed(plan, span):
    parts = [bracketed(plan, need.node) for need in plan[span].needs]
    return f"({' '.join(parts)})" if parts else f"A{span[0] + 1}"


if __name__ == "__main__":
    whole = (0, len(SIZES) - 2)
    result = solve(ways, whole)
    print(bracketed(result.plan, whole), "takes", result.cost, "multiplications")
