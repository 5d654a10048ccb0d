"""Text variables of a version 5 .mat file.

SciPy stores text as UTF-8 but gives its length in letters, so GNU Octave cuts any that isn't ASCII
short. This writes UTF-16, as MATLAB itself does.
"""

import struct
from typing import TypeAlias

Text: TypeAlias = str | list["Text"]

_INT8, _INT32, _UINT32, _MATRIX, _UTF16, _UTF32 = 1, 5, 6, 14, 17, 18
_CELL_CLASS, _CHAR_CLASS = 1, 4


def variable(name: str, value: Text) -> bytes:
    """A row of chars, or a row of cells for a list, ready to be appended to a file."""
    if isinstance(value, str):
        # Readers disagree on the length of a surrogate pair.
        kind, codec = (_UTF32, "utf-32") if max(value, default="") > "\uffff" else (_UTF16, "utf-16")
        content = _element(kind, value.encode(codec).removeprefix("".encode(codec)))
    else:
        content = b"".join(variable("", item) for item in value)
    flags = struct.pack("=II", _CHAR_CLASS if isinstance(value, str) else _CELL_CLASS, 0)
    shape = struct.pack("=ii", min(1, len(value)), len(value))
    head = _element(_UINT32, flags) + _element(_INT32, shape) + _element(_INT8, name.encode())
    return _element(_MATRIX, head + content)


def _element(kind: int, content: bytes) -> bytes:
    return struct.pack("=II", kind, len(content)) + content + bytes(-len(content) % 8)
