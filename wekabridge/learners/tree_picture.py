"""A tree as an SVG picture, drawn from the Graphviz source that Weka gives."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html import escape

MOST_LEAVES = 64  # A larger tree is cut at the deepest level that has no more.
_STATEMENT = re.compile(r'^(N\w+) *(?:-> *(N\w+) *)?(?:\[label="((?:[^"\\]|\\.)*)")?', re.MULTILINE)
_LETTER, _PADDING, _BOX, _LEVEL = 6.7, 14, 24, 76  # In pixels.


@dataclass
class _Node:
    label: str = ""
    condition: str = ""
    children: list[_Node] = field(default_factory=list)


def tree_svg(graph: str) -> str:
    """The picture of a tree, given as Weka's `graph` text."""
    root = _parsed(graph)
    depth = _prune(root)
    shapes: list[str] = []
    width, height = _width(root), (depth - 1) * _LEVEL + _BOX + _PADDING
    _draw(root, 0, _PADDING / 2, shapes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" role="img" '
        'font-family="monospace" font-size="11" text-anchor="middle">'
        f'<title>Decision tree</title><rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>'
    )


def _parsed(graph: str) -> _Node:
    nodes: dict[str, _Node] = {}
    for name, child, quoted in _STATEMENT.findall(graph):
        label = re.sub(r"\\(.)", lambda escaped: " " if escaped[1] in "nrt" else escaped[1], quoted).strip()
        node = nodes.setdefault(name, _Node())
        if child:
            node.children.append(nodes.setdefault(child, _Node()))
            nodes[child].condition = label
        else:
            node.label = label
    return next(iter(nodes.values()), _Node())


def _prune(root: _Node) -> int:
    """Cut the tree to a size that can be read, and return its number of levels."""
    level, depth, leaves = [root], 1, 0
    while below := [child for node in level for child in node.children]:
        leaves += sum(not node.children for node in level)
        if depth > 1 and leaves + len(below) > MOST_LEAVES:
            for node in level:
                node.label, node.children = node.label + " …" * bool(node.children), []
            break
        level, depth = below, depth + 1
    return depth


def _width(node: _Node) -> float:
    own = max(len(node.label), len(node.condition)) * _LETTER + 2 * _PADDING
    return max(own, sum(map(_width, node.children)))


def _draw(node: _Node, left: float, top: float, shapes: list[str]) -> None:
    middle = left + _width(node) / 2
    left = middle - sum(map(_width, node.children)) / 2
    for child in node.children:
        below, bend = left + _width(child) / 2, top + _BOX + _PADDING
        shapes.append(
            f'<path d="M{middle:.0f} {top + _BOX} V{bend} H{below:.0f} V{top + _LEVEL}" fill="none" stroke="#888"/>'
        )
        shapes.append(_box(child.condition, below, bend + 7, 'fill="white"', height=16))
        _draw(child, left, top + _LEVEL, shapes)
        left += _width(child)
    look = 'rx="12" fill="#e8eef7"' if node.children else 'fill="#f4f1e4"'
    shapes.append(_box(node.label, middle, top, f'{look} stroke="#555"'))


def _box(text: str, middle: float, top: float, look: str, height: int = _BOX) -> str:
    width = len(text) * _LETTER + _PADDING
    printable = escape("".join(letter if letter.isprintable() else " " for letter in text))
    return (
        f'<rect x="{middle - width / 2:.0f}" y="{top}" width="{width:.0f}" height="{height}" {look}/>'
        f'<text x="{middle:.0f}" y="{top + height / 2 + 4}">{printable}</text>'
    )
