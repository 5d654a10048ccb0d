"""Griffe extensions for two habits of our docstrings that the API reference would otherwise show wrongly."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import griffe

HEADING = "Examples\n--------\n"


class HeadExamples(griffe.Extension):
    """Starts an Examples section at a docstring's first prompt, which Markdown would take for a quotation."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring and HEADING not in obj.docstring.value:
            obj.docstring.value = re.sub(r"(?<=\n\n)(?=>>> )", HEADING, obj.docstring.value, count=1)


class JoinParameters(griffe.Extension):
    """Keeps parameters that share a description in one entry, and leaves types and defaults to the signature.

    Griffe repeats the description for each of them, and gives them all the first one's type and default.
    """

    def on_object(self, *, obj: griffe.Object, **_: Any) -> None:
        for section in obj.docstring.parsed if obj.docstring else ():
            if isinstance(section, griffe.DocstringSectionParameters):
                section.value = list(_joined(section.value, obj.docstring.value))


def _joined(parameters: list[griffe.DocstringParameter], docstring: str) -> Iterator[griffe.DocstringParameter]:
    names = []
    for description, group in groupby(parameters, lambda parameter: parameter.description):
        names += [parameter.name for parameter in group]
        if description:  # Else the list of names goes on in the next line.
            written_type = re.search(rf"^[\w, *]*{re.escape(names[-1])} : (.+)", docstring, re.MULTILINE)
            annotation = written_type[1] if written_type else None
            yield griffe.DocstringParameter(", ".join(names), description=description, annotation=annotation)
            names = []
    if names:
        yield griffe.DocstringParameter(", ".join(names), description="")
