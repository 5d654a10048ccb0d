"""Four public intrusion-detection data sets, and a generator of synthetic flows."""

from wekabridge.datasets.finding import files
from wekabridge.datasets.loading import load
from wekabridge.datasets.synthetic import synthetic_flows

__all__ = ["files", "load", "synthetic_flows"]
