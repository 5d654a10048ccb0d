"""A Griffe extension for the API reference: examples without a heading get one, so that they are shown as code."""

import re
from typing import Any

import griffe

HEADING = "Examples\n--------\n"


class HeadExamples(griffe.Extension):
    """Starts an Examples section at a docstring's first prompt, which Markdown would take for a quotation."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring and HEADING not in obj.docstring.value:
            obj.docstring.value = re.sub(r"(?<=\n\n)(?=>>> )", HEADING, obj.docstring.value, count=1)
