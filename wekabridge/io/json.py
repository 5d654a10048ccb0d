"""The JSON that Weka saves tables in."""

from pathlib import Path

from wekabridge.bridge import converters
from wekabridge.data import Dataset
from wekabridge.errors import DataError
from wekabridge.io import source


def read_json(path: Path) -> Dataset:
    content = source.whole_content(path).removeprefix(b"\xef\xbb\xbf")
    if not all(key in content for key in (b'"header"', b'"attributes"', b'"data"')):
        raise DataError(
            "This is not Weka's JSON, which has a 'header' and 'data'. Read other JSON with pandas.read_json, "
            "and use the DataFrame or write it as CSV."
        )
    return converters.load("Json", content)
