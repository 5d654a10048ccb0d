"""Reproducing a result from what Weka left behind: an Explorer buffer, a command line, or an Experimenter's file."""

from wekabridge.replaying.outcome import Replay
from wekabridge.replaying.running import replay

__all__ = ["Replay", "replay"]
