"""What the plots share: their look, names that stay text, and the way into a page."""

import io
import re
import warnings
from collections.abc import Callable

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wekabridge.escapes import visible

# After Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0b6aa2", "#d55e00", "#009e73", "#b8569a", "#e69f00", "#56b4e9", "#3b4552", "#8c6d31")
MARKERS = "osD^vPX*"
GREY = "#8a94a0"
LONGEST_NAME = 30

_INK = "#3b4552"
_PAGE_STYLE = {
    # Text is left to the browser, which has fonts for every script. Its usual fonts are narrower than the
    # one that Matplotlib measures with, so labels have room.
    "svg.fonttype": "none",
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": GREY,
    "axes.titlesize": 10,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": _INK,
    "ytick.labelcolor": _INK,
}


def label(name: str) -> str:
    r"""A user's name as Matplotlib must be given it: short, and never read as mathematics.

    >>> print(label("$a$"), label("0123456789" * 4))
    \$a\$ 012345678901234…67890123456789
    """
    name = visible(name)
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME // 2]}…{name[1 - LONGEST_NAME // 2 :]}"
    return name.replace("$", r"\$")


def canvas(ax: Axes | None, *, xlabel: str = "", ylabel: str = "", height: float = 4.0) -> Axes:
    """The given axes or, as in other plotting libraries, new ones that a notebook shows."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(6.4, height), layout="constrained").add_subplot()
    ax.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#e6e9ed", linewidth=0.7)
    return ax


def drawn(plot: Callable[[Axes], object], title: str, size: tuple[float, float], kind: str) -> bytes:
    """A plot as an "svg" or "pdf" file. It is the same whatever the user's Matplotlib settings are."""
    file = io.BytesIO()
    with (
        matplotlib.style.context(["default", _PAGE_STYLE | {"svg.hashsalt": title}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(figsize=size, layout="constrained")
        plot(figure.add_subplot())
        unstamped = ("Creator", "Date", "Format", "Type") if kind == "svg" else ("Creator", "CreationDate")
        figure.savefig(file, format=kind, metadata=dict.fromkeys(unstamped))
    return file.getvalue()


def inline_svg(plot: Callable[[Axes], object], title: str, size: tuple[float, float]) -> Markup:
    """A plot as an element for the page."""
    # Every plot numbers its groups from 1, and a page may have an id only once.
    body = re.sub(r'<g id="[^"]*"', "<g", drawn(plot, title, size, "svg").decode().partition("<svg")[2])
    return Markup('<svg role="img" aria-label="{}"').format(title) + Markup(body)
