"""One file for each section of a report: its `TITLE`, and the `blocks` that a record gives it."""
