"""The other parts of Weka's schemes as classes: distances, tokenizers, stemmers and so on."""

from wekabridge.learners.generated import attach

__getattr__, __dir__ = attach(__name__)
