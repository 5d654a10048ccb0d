"""The default method: a shortlist, a guided search for each size, and a size chosen on rows that neither saw."""

from wekabridge.selection.methods.compact.selector import CompactSelector

__all__ = ["CompactSelector"]
