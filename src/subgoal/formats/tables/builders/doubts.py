"""The messages for money in a list that could be meant in two ways."""

from subgoal.formats.tables.layout.columns import Doubt, choose
from subgoal.formats.tables.layout.record import Layout
from subgoal.model.errors import quote


def meaning_doubt(layout: Layout) -> Doubt:
    if not layout.price_may_be_total:
        return Doubt(
            f"{quote(layout.header('total'))} may be for one assembly or for the whole "
            f"build, and no sum settles it: add unit prices, and say {choose('price')}"
        )
    header = layout.header("price")
    return Doubt(
        f"{quote(header)} may be for one unit or for the whole line, and no total settles it: "
        f"say {choose('price', header)} or {choose('total', header)}"
    )


def lot_doubt(layout: Layout, amount: str) -> Doubt:
    header = layout.header("price") if "price" in layout.column_of else "HEADER"
    return Doubt(
        f"the price may be for one unit or for all of {quote(amount)}: give a "
        f"number, with its unit in a column Unit, or say {choose('total', header)}"
    )


def sum_doubt(name: str) -> Doubt:
    return Doubt(
        f"from {quote(name)} on, the rows cost as much as all those above: call each Total if it "
        "sums others up, or else give it a quantity"
    )
