"""Four public intrusion-detection data sets, and a generator of synthetic flows."""

from wekabridge.datasets.synthetic import synthetic_flows

__all__ = ["synthetic_flows"]
