"""Reading and writing tables. A file's extension picks its format, and each format has its module."""

from wekabridge.io.reading import read, read_together
from wekabridge.io.writing import write

__all__ = ["read", "read_together", "write"]
