"""Finds the header row of a table, and the role of each of its columns."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from subgoal.model.errors import SubgoalError, quote

# Each role's usual headers. Where several are present, one before the semicolon beats one after.
_PARTS = {
    "item": """
        item, parent, parent item, parent part, assembly, изделие, родитель;
        product, output, result, item name, product name, продукт, продукция, узел, сборка,
        результат, name, part, наименование, название, товар, предмет, позиция
    """,
    "way": """
        way, способ;
        recipe, method, option, alternative, variant, route, process, рецепт, вариант, метод
    """,
    "component": """
        component, компонент;
        child, child item, child part, component name, ingredient, input, subpart, material,
        part, комплектующее, комплектующие, ингредиент, материал, деталь, составляющая
    """,
    "amount": """
        amount, quantity, qty, количество, кол-во;
        qty required, required qty, qty needed, quantity required, quantity needed,
        qty per, quantity per, qty per assembly, per assembly qty, count, units, pcs, input qty,
        input quantity, кол, расход, норма, норма расхода
    """,
    "makes": """
        makes, выход;
        yield, yields, produces, batch, batch size, pack size, output qty, output quantity,
        output amount, партия
    """,
    "price": """
        price, unit price, цена, цена за единицу;
        price/unit, cost/unit,
        unit cost, price each, cost each, price per unit, cost per unit, purchase price,
        buy price, цена за шт, цена за штуку, цена за ед
    """,
    "cost": """
        cost, way cost;
        labour, labor, labour cost, labor cost, run cost, cost per run, assembly cost,
        стоимость, работа, затраты, стоимость работы, стоимость работ
    """,
}
_EDGES = {
    "from": """
        from, source, откуда;
        src, origin, start, from node, node1, tail, от, из, источник, начало
    """,
    "to": """
        to, target, куда;
        dst, dest, destination, end, to node, node2, head, до, в, к, цель, конец, приемник
    """,
    "cost": """
        cost, weight, стоимость, вес;
        distance, length, time, duration, km, miles, minutes, price, расстояние, длина, время,
        цена
    """,
}
ROLES = (*_PARTS, "from", "to")

# A unit or a currency after the name: "Price (USD)", "Цена, руб.", "qty [pcs]".
_UNIT = re.compile(r"\s*[(\[,].*|\s+(usd|eur|gbp|rub|руб|шт)\.?$", re.DOTALL)
_NOT_LETTERS = re.compile(r"[\W_]+")


class Layout(NamedTuple):
    is_edge_list: bool
    column_of: dict[str, int]
    headers: list[str]
    doubt: str | None


def _key(header: str) -> str:
    return _NOT_LETTERS.sub("", header.casefold().replace("ё", "е"))


def _ranks(usual: dict[str, str]) -> dict[str, dict[str, int]]:
    return {
        role: {
            _key(name): rank
            for rank, names in enumerate(text.split(";"))
            for name in names.split(",")
        }
        for role, text in usual.items()
    }


_PART_RANKS = _ranks(_PARTS)
_EDGE_RANKS = _ranks(_EDGES)


def checked_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """Role to header, or to "" for none. It may be given the other way round."""
    checked = {}
    for left, right in columns.items():
        role, header = (left, right) if left.lower() in ROLES else (right, left)
        if role.lower() not in ROLES:
            raise SubgoalError(f"{quote(left)} is no role of a column: use {', '.join(ROLES)}")
        checked[role.lower()] = header
    return checked


def layout_of(row: Sequence[object], given: dict[str, str]) -> Layout | None:
    """The layout that `row` gives as a header, or None if it is no header."""
    headers = ["" if cell is None else " ".join(str(cell).split()) for cell in row]
    keys = [_key(header) or header for header in headers]
    wanted = {role: _key(header) or header for role, header in given.items() if header}
    if not all(key in keys for key in wanted.values()):
        return None
    chosen = {role: keys.index(key) for role, key in wanted.items()}
    keys = [_key(_UNIT.sub("", header.casefold())) for header in headers]
    parts = _candidates(keys, chosen, _PART_RANKS)
    edges = _candidates(keys, chosen, _EDGE_RANKS)
    is_edge_list = (
        "from" in edges and "to" in edges and not ("item" in parts and "component" in parts)
    )
    found = edges if is_edge_list or "from" in chosen else parts
    if not is_edge_list and "item" not in found:
        return None
    doubts = [
        f"{quote(headers[columns[0]])} and {quote(headers[columns[1]])} could each be the {role} "
        f"column: say which, with --column {role}=HEADER"
        for role, columns in found.items()
        if len(columns) > 1 and role not in given
    ]
    column_of = {role: columns[0] for role, columns in found.items() if given.get(role) != ""}
    return Layout(is_edge_list, column_of, headers, doubts[0] if doubts else None)


def _candidates(
    keys: list[str], chosen: dict[str, int], ranks: dict[str, dict[str, int]]
) -> dict[str, list[int]]:
    found = {role: [column] for role, column in chosen.items() if role in ranks}
    taken = set(chosen.values())
    for role, rank_of in ranks.items():
        fits = {c: rank_of[key] for c, key in enumerate(keys) if key in rank_of and c not in taken}
        # "Part" is the component where something else can be the item.
        if role == "item" and len(fits) > 1:
            fits = {
                c: rank for c, rank in fits.items() if keys[c] not in ranks["component"]
            } or fits
        if fits and role not in found:
            found[role] = [column for column, rank in fits.items() if rank == min(fits.values())]
            taken.update(found[role])
    return found
