"""The twin of IBk."""
