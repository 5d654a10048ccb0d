"""XRFF, Weka's XML form of ARFF."""

import re
from itertools import accumulate
from pathlib import Path
from xml.parsers import expat

from wekabridge.bridge import converters
from wekabridge.data import Dataset, Table
from wekabridge.errors import DataError
from wekabridge.io import source
from wekabridge.io.class_column import naming_its_class


def read_xrff(path: Path) -> Dataset:
    content = source.whole_content(path)
    _require_self_contained(content)
    return naming_its_class(converters.load("Xrff", content))


def write_xrff(data: Dataset, path: Path) -> None:
    table = data.to_table(sparse=True)
    _require_plain_text(table)
    path.write_bytes(converters.save("Xrff", data))


def _require_self_contained(content: bytes) -> None:
    """Java's XML parser would fetch whatever files and addresses a document names."""

    def refuse(*_: object) -> None:
        raise DataError(f"line {parser.CurrentLineNumber}: XRFF may not declare entities or an external DTD.")

    def check_doctype(name: str, system: str | None, public: str | None, internal: bool) -> None:
        if system or public:
            refuse()

    def check_root(name: str, attributes: object) -> None:
        if name != "dataset":
            raise DataError(f"This is not XRFF: its root element is <{name}>, not <dataset>.")
        parser.StartElementHandler = None

    borders = re.findall(rb"<(/?)attributes\s*>", content)
    source.check_depth(max(accumulate(-1 if end else 1 for end in borders), default=0) - 1)
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    parser.StartDoctypeDeclHandler = check_doctype
    parser.StartElementHandler = check_root
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise DataError(f"line {error.lineno}: the XML is damaged: {expat.ErrorString(error.code)}.") from None


def _require_plain_text(table: Table) -> None:
    """Weka's XML reader trims text, and its writer has no escapes for control characters."""
    for position, attribute in enumerate(table.schema):
        pool = table.pools.get(position, [])
        for bag in pool if attribute.kind == "relational" else ():
            _require_plain_text(bag)
        for text in (attribute.name, *attribute.labels, *(pool if attribute.kind == "string" else ())):
            if text != text.strip(" ") or any(letter < " " and letter not in "\n\r\t" for letter in text):
                raise DataError(
                    f"Column {attribute.name!r} holds {text[:60]!r}. XRFF loses spaces around text, and "
                    "control characters. Use ARFF, which keeps them."
                )
