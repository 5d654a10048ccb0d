"""The apostrophe that keeps a spreadsheet from running text as a formula, put on and taken off."""

import re

from wekabridge.io.delimited.numbers import PLAIN

# Text that already starts with apostrophes gets one more, so that taking one off always restores it.
# The empty label and ? get one too, which tells them from a missing cell.
RISKY = re.compile(r"'*(?:\s*[=+@\uff1d\uff0b\uff0d\uff20]|\s*-.|[\t\r\n]|\??\Z)", re.DOTALL)


def needs_guard(text: str) -> bool:
    return bool(RISKY.match(text)) and not PLAIN["."].fullmatch(text.lstrip("'"))


def guarded(text: str) -> str:
    return f"'{text}" if needs_guard(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and needs_guard(text[1:]) else text
