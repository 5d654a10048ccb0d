"""The sections of a comparison's report. Their `blocks` take the `Study`."""
