"""Users' text, made safe to show."""

import re

# Control codes drive a terminal, bidirectional ones reorder their neighbours, and UTF-8 has no surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    r"""The text, with escapes in place of characters that would act rather than show.

    >>> print(visible("流量\x1b[2J"))
    流量\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
