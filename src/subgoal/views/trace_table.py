"""A trace as the table that a textbook prints: for a terminal, Markdown or LaTeX."""

import re
from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from math import inf
from textwrap import wrap
from typing import Any

from wcwidth import wcswidth

from subgoal.model.trace import Trace
from subgoal.views.terminal import result_lines, summary
from subgoal.views.wording import Words, name, number

_LISTS = ("SL", "NSL", "DE", "open", "closed", "path")
_SCORES = ("g", "h", "f")
_WIDEST_COLUMN = 100

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_|~$\[\]]")
_NO_GLYPH = re.compile("[^ -\u017f\u0400-\u045f‘’“”–—№€]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "]": "{]}",
        "-": "{-}",
        "∞": r"$\infty$",
        "→": r"$\to$",
        "×": r"$\times$",
        "✓": r"$\surd$",
        "•": r"$\bullet$",
    }
)


def table_of(trace: Trace, say: Words) -> tuple[list[str], list[list[str]]]:
    if not trace.steps:
        return [say("step")], []
    first = trace.steps[0]
    # Where each state on open has its own scores, they stand beside it and not in columns.
    keys = [key for key in first if not (key in _SCORES and "open" in first)]
    titles = {
        "node": say("node"),
        "bound": say("bound"),
        "F": say("revised F"),
        "outcome": say("outcome"),
        "tree": say("candidate tree"),
        "path": say("path"),
        "side": say("side"),
    }
    if scores := [key for key in _SCORES if key in first and "open" in first]:
        titles["open"] = f"open ({', '.join(scores)})"
    rows = [
        [str(row), *(_cell(step, key, say) for key in keys)] for row, step in enumerate(trace.steps)
    ]
    return [say("step"), *(titles.get(key, key) for key in keys)], rows


def _cell(step: dict[str, Any], key: str, say: Words) -> str:
    value = step[key]
    if key in _LISTS:
        items = [name(node) for node in value]
        if key == "open" and (scores := [step[score] for score in _SCORES if score in step]):
            items = [
                f"{item}({', '.join(map(number, own))})"
                for item, *own in zip(items, *scores, strict=True)
            ]
        return f"[{', '.join(items)}]"
    match key:
        case "F":
            return ", ".join(
                f"{_scored(entry)} {_word(entry['outcome'], say)}".rstrip() for entry in value
            )
        case "tree":
            return _tree(value, say)
        case "outcome" | "side":
            return _word(value, say)
        case "node" | "CS":
            return name(value)
    return number(value)


def _word(word: str | None, say: Words) -> str:
    words = {
        "yes": say("yes"),
        "no": say("no"),
        "never": say("never"),
        "and": say("and"),
        "or": say("or"),
    }
    return (words | {"forward": say("forward"), "backward": say("backward")}).get(word or "", "")


def _scored(entry: dict[str, Any]) -> str:
    node = "•" if entry["node"] is None else name(entry["node"])
    arc = f"(+{number(entry['arc'])})" if entry.get("arc") else ""
    return node if entry["F"] is None else f"{node}={number(entry['F'])}{arc}"


def _tree(entries: list[dict[str, Any]], say: Words) -> str:
    kinds = {"and": say("and"), "or": say("or")}
    parts: list[str] = []
    depth = -1
    for entry in entries:
        if entry["depth"] <= depth:
            parts.append("]" * (depth - entry["depth"]) + ", ")
        depth = entry["depth"]
        parts.append(_scored(entry) + ("✓" if entry["solved"] else ""))
        if entry["kind"]:
            parts.append(f" {kinds[entry['kind']]}:[")
    is_cut = bool(entries and entries[-1]["kind"])
    return "".join(parts) + ("...]" if is_cut else "") + "]" * max(depth, 0)


def text_lines(trace: Trace, say: Words, width: int | None = None) -> Iterator[str]:
    """With a `width`, cells wrap to fit it."""
    header, rows = table_of(trace, say)
    widths = [
        min(max(map(wcswidth, column)), _WIDEST_COLUMN)
        for column in zip(header, *rows, strict=True)
    ]
    while width is not None and sum(widths) + 2 * len(widths) > width and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    for row in (header, ["─" * size for size in widths], *rows):
        cells = [
            wrap(cell, size) or [""] if width else [cell]
            for cell, size in zip(row, widths, strict=True)
        ]
        for line in zip_longest(*cells, fillvalue=""):
            yield "  ".join(
                text + " " * (size - wcswidth(text))
                for text, size in zip(line, widths, strict=True)
            ).rstrip()
    yield ""
    yield from result_lines(trace.result, say, most=inf if width is None else 200)


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", escape(text, quote=False))


def markdown_lines(trace: Trace, say: Words) -> Iterator[str]:
    header, rows = table_of(trace, say)
    for row in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(map(_markdown, row))} |"
    for sentence in summary(trace.result, say):
        yield ""
        yield _markdown(sentence)


def latex_lines(trace: Trace, say: Words) -> Iterator[str]:
    """A whole document, whose table can be lifted out."""
    header, rows = table_of(trace, say)
    lengths = [min(max(map(len, column)), 60) + 2 for column in zip(header, *rows, strict=True)]
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{{0.84 * n / max(sum(lengths), 110):.3f}\linewidth}}"
        for n in lengths
    )
    body = [" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in (header, *rows)]
    ending = [sentence.translate(_LATEX) + r"\par" for sentence in summary(trace.result, say)]
    has_cyrillic = re.search("[А-я]", "".join(body + ending))
    yield r"\documentclass{article}"
    yield rf"\usepackage[{'T2A' if has_cyrillic else 'T1'}]{{fontenc}}"
    yield r"\usepackage[landscape,margin=15mm]{geometry}"
    yield r"\usepackage{array,longtable}"
    # pdflatex stops at a character that it has no glyph for, so such a one is given by its number.
    for sign in sorted(set(_NO_GLYPH.findall("".join(body + ending)))):
        yield rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{U+{ord(sign):04X}}}"
    yield r"\begin{document}"
    yield rf"\begin{{longtable}}{{{columns}}}"
    yield body[0] + r" \hline \endhead"
    yield from body[1:]
    yield r"\end{longtable}"
    yield from ending
    yield r"\end{document}"
