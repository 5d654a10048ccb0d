"""The audit: what makes a score look better than it is, and `screen`, which leaves such columns out."""

from wekabridge.evaluation.findings.auditing import audit, screen
from wekabridge.evaluation.findings.copies import copy_groups
from wekabridge.evaluation.findings.finding import Finding

__all__ = ["Finding", "audit", "copy_groups", "screen"]
