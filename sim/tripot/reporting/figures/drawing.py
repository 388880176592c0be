"""The marks that every figure is made of. All are narrow enough to read on a phone."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tripot.config.values import shown

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
"""Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ too."""
MARKERS = "osD^vPX*"
STYLE: Any = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "tripot",
}
_ORANGE_TO_PURPLE = colormaps["PuOr"].with_extremes(bad="#d0d0d0")
_PALENESS = 1.8  # so that black figures can be read on every cell
_WIDTH = 4.8
_PAGE_WIDTH, _PAGE_HEIGHT = 7.2, 2.6
"""Of the chart of a brief, in inches."""
_LINE_LENGTH, _MOST_NAMED = 52, 30
_ROOMY_CELLS, _MOST_WRITTEN = 5, (24, 8)
"""Of a heat map. With more cells down or across than the second, a scale stands for the figures."""

Point = tuple[Any, float, float, float]
"""A label, then a value with the two ends of its interval."""


def canvas(title: str, height: float = 3.7) -> tuple[Figure, Axes]:
    figure = Figure((_WIDTH, height), layout="constrained")
    if title:
        figure.suptitle(textwrap.fill(title, _LINE_LENGTH), fontsize=10.5, fontweight="bold")
    return figure, figure.subplots()


def _errors(points: Sequence[Point]) -> Any:
    return np.maximum(0, [[p[1] - p[2] for p in points], [p[3] - p[1] for p in points]])


def _look(number: int) -> dict[str, Any]:
    return {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}


def _legend(axes: Axes, handles: list[Any], names: list[str]) -> None:
    if len(names) > 1:
        columns = max(1, min(4, _LINE_LENGTH // (max(map(len, names)) + 6)))
        figure: Any = axes.figure
        names = [textwrap.shorten(name, 60, placeholder="…") or name[:60] for name in names]
        figure.legend(handles, names, loc="outside lower center", ncols=columns)
        figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(names) / columns))


def curves(
    title: str, lines: Mapping[str, Sequence[Point]], across: str, up: str, percent: bool
) -> Figure:
    figure, axes = canvas(title)
    labels = list(dict.fromkeys(point[0] for points in lines.values() for point in points))
    numeric = all(type(label) in (int, float) for label in labels)
    handles = []
    for number, points in enumerate(lines.values()):
        points = sorted(points, key=lambda p: p[0] if numeric else labels.index(p[0]))
        places = [point[0] if numeric else labels.index(point[0]) for point in points]
        size = 5 if len(labels) < 25 else 2
        values = [point[1] for point in points]
        handles.append(
            axes.errorbar(
                places,
                values,
                _errors(points),
                markersize=size,
                capsize=size / 2,
                linewidth=1.3,
                **_look(number),
            )
        )
    if not numeric:
        names = [str(label)[:30] for label in labels]
        slant: Any = {"rotation": 30, "ha": "right"} if sum(map(len, names)) > 40 else {}
        axes.set_xticks(range(len(labels)), names, **slant)
    elif all(type(label) is int for label in labels):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=across, ylabel=up)
    axes.grid(axis="y")
    _legend(axes, handles, list(lines))
    return figure


def _wrapped(label: str) -> str:
    """A long name of a setting breaks at its dots. A NUL marks those places meanwhile."""
    return re.sub("\0 ?", "", textwrap.fill(re.sub(r"\.(?=\D)", ".\0 ", label), 32))


def dots(
    title: str,
    sets: Mapping[str, Sequence[Point]],
    across: str,
    percent: bool,
    band: tuple[float, float] | None = None,
) -> Figure:
    """A line of the figure for each label. `band` marks a target, or with no width a zero."""
    labels = list(dict.fromkeys(point[0] for points in sets.values() for point in points))
    names = [_wrapped(str(label)[:200]) for label in labels]
    pitch = 0.1 + 0.15 * max(name.count("\n") + 1 for name in names) + 0.04 * (len(sets) - 1)
    figure, axes = canvas(title, 1.4 + pitch * len(labels))
    handles = []
    for number, points in enumerate(sets.values()):
        shift = 0.6 * (number - (len(sets) - 1) / 2) / len(sets)
        places = [labels.index(point[0]) + shift for point in points]
        values = [point[1] for point in points]
        handles.append(
            axes.errorbar(
                values,
                places,
                xerr=_errors(points),
                linestyle="none",
                markersize=4.5,
                capsize=2,
                **_look(number),
            )
        )
    if band:
        axes.axvspan(*band, color="#d8d8d8", zorder=0)
        axes.axvline(sum(band) / 2, color="#555555", linewidth=0.8, zorder=1)
    axes.set_yticks(range(len(labels)), names, fontsize=9)
    axes.set(xlabel=textwrap.fill(across, 40), ylim=(len(labels) - 0.5, -0.5))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    if percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()
    _legend(axes, handles, list(sets))
    return figure


def scatter(title: str, points: Sequence[Point], across: str, up: str, percent: bool) -> Figure:
    """Each label is a name, and its place across."""
    figure, axes = canvas(title, 4.4)
    places, values = [point[0][1] for point in points], [point[1] for point in points]
    axes.errorbar(places, values, _errors(points), linestyle="none", markersize=4, **_look(0))
    for (name, place), value, *_ in sorted(points, key=lambda point: -point[1])[:_MOST_NAMED]:
        axes.annotate(name[:24], (place, value), (4, 1), textcoords="offset points", fontsize=7)
    if percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=across, ylabel=up)
    axes.margins(x=0.12)
    axes.grid(axis="y")
    return figure


def shifts(
    title: str,
    before: Sequence[Point],
    after: Sequence[Point],
    *,
    cores: Sequence[Sequence[Point]],
    bands: Mapping[str, tuple[float, float] | None],
    across: str,
    percent: bool,
) -> Figure:
    """A line for each label, with its target shaded. With no title, it is as wide as a page.

    `cores` has any narrower intervals of before and of after, which are drawn thick.
    """
    labels = list(bands)
    figure, axes = canvas(title, (1.6 if title else 0.85) + 0.36 * len(labels))
    aimed = [(line, *band) for line, band in enumerate(bands.values()) if band]
    lines, lows, highs = np.array(aimed, float).reshape(-1, 3).T
    aim: Any = axes.barh(lines, highs - lows, 0.86, lows, color="#d8d8d8", zorder=0.6)
    axes.vlines((lows + highs) / 2, lines - 0.43, lines + 0.43, "#555555", linewidth=0.8)
    handles: list[Any] = []
    for points, core, shift, look in (
        (before, cores[0], -0.18, {"color": COLOURS[1], "marker": "o", "markerfacecolor": "white"}),
        (after, cores[1], 0.18, {"color": COLOURS[0], "marker": "s"}),
    ):
        places, values = [labels.index(p[0]) + shift for p in points], [p[1] for p in points]
        for label, _, low, high in core:
            axes.hlines(labels.index(label) + shift, low, high, look["color"], linewidth=4)
        marks: Any = {"linestyle": "none", "markersize": 5, "capsize": 2, **look}
        handles.append(axes.errorbar(values, places, xerr=_errors(points), **marks))
    axes.set_yticks(range(len(labels)), [label[:30] for label in labels])
    axes.use_sticky_edges = False
    axes.set(xlabel=across, ylim=(len(labels) - 0.5, -0.5))
    if percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    handles += [aim] * bool(aimed)
    names = ["before", "after", "target"][: len(handles)]
    if title:
        _legend(axes, handles, names)
    else:
        figure.set_size_inches(_PAGE_WIDTH, min(_PAGE_HEIGHT, figure.get_figheight()))
        figure.legend(handles, names, loc="outside right center")
    return figure


def heat_map(
    title: str, points: Sequence[Point], sides: Mapping[str, Sequence[Any]], percent: bool
) -> Figure:
    """Each label is a pair: one of the values of the side that goes down, and one of the other.

    Colours are centred on the mean, and span far more than the noise.
    """
    (down_name, downs), (across_name, acrosses) = sides.items()
    is_tall = len(downs) > _ROOMY_CELLS
    figure, axes = canvas(title, max(4.1, 1.5 + 0.3 * min(len(downs), _MOST_WRITTEN[0])))
    is_written = len(downs) <= _MOST_WRITTEN[0] and len(acrosses) <= _MOST_WRITTEN[1]
    gap = " " if is_tall and len(acrosses) < _ROOMY_CELLS else "\n"
    size = 7 if is_tall or len(acrosses) > _ROOMY_CELLS else 10
    grid = np.full((len(downs), len(acrosses)), np.nan)
    middle = float(np.mean([point[1] for point in points]))
    reach = max(max(abs(p[1] - middle), 3 * (p[3] - p[2]), 1e-9) for p in points)
    for (down, across), value, low, high in points:
        row, column = downs.index(down), acrosses.index(across)
        grid[row, column] = value
        half = max(value - low, high - value)
        text = f"{value:.1%}{gap}±{100 * half:.1f}" if percent else f"{value:.2f}{gap}±{half:.2f}"
        if is_written:
            axes.text(column, row, text, ha="center", va="center", fontsize=size)
    reach *= _PALENESS
    image = axes.imshow(
        grid, cmap=_ORANGE_TO_PURPLE, vmin=middle - reach, vmax=middle + reach, aspect="auto"
    )
    if not is_written:
        figure.colorbar(image, format=PercentFormatter(1) if percent else None)
    for axis, ticks, most in zip(
        (axes.yaxis, axes.xaxis), sides.values(), _MOST_WRITTEN, strict=True
    ):
        places = range(0, len(ticks), math.ceil(len(ticks) / most))
        axis.set_ticks(
            places, [shown(ticks[place])[:24] for place in places], fontsize=max(8, size)
        )
    axes.set(ylabel=down_name, xlabel=across_name)
    axes.spines[:].set_visible(False)
    return figure
