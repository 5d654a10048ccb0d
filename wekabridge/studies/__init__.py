"""One short recipe for each paper, with its published figures."""

from wekabridge.studies.reproducing import STUDIES, reproduce
from wekabridge.studies.study import StudySettings

__all__ = ["STUDIES", "StudySettings", "reproduce"]
