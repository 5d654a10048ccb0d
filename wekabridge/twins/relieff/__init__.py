"""The twin of ReliefFAttributeEval."""
