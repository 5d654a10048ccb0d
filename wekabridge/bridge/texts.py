"""Text for the schemes that work on strings, which pass over a nominal column without a word."""

import re
from dataclasses import replace

import pandas as pd

from wekabridge.data import Attribute, Schema
from wekabridge.data.frames import TYPES_GUESSED

# StringToWordVector, StringKernel, SGDText, NaiveBayesMultinomialText and their like in packages.
_WORKS_ON_STRINGS = re.compile(r"\.\w*(?:StringTo(?!Nominal)|StringKernel|Text\b)")


def with_strings(scheme: str, schema: Schema, features: pd.DataFrame) -> Schema:
    """The header for a scheme, given with full class names. If it works on strings, text is declared as such.

    Text that repeats is otherwise taken for labels. Of those columns, the ones that hold several words become
    strings; or all of them, if the scheme would else have none. Columns that were declared nominal stay so.
    """
    if not _WORKS_ON_STRINGS.search(scheme):
        return schema
    undeclared = [a for a in schema if a.kind == "nominal" and a.name in features and _is_plain_text(features, a.name)]
    chosen = [attribute for attribute in undeclared if _holds_phrases(attribute)]
    if not chosen and all(attribute.kind != "string" for attribute in schema):
        chosen = undeclared
    return Schema(tuple(replace(a, kind="string", labels=()) if a in chosen else a for a in schema))


def _is_plain_text(features: pd.DataFrame, name: str) -> bool:
    dtype = features[name].dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return bool(features.attrs.get(TYPES_GUESSED))
    return dtype.kind != "b"


def _holds_phrases(attribute: Attribute) -> bool:
    return 2 * sum(len(label.split()) > 1 for label in attribute.labels) >= len(attribute.labels)
