"""The only code that touches Java."""
