"""Dates as people write them, without ever guessing between day and month."""

import re
from itertools import product

import pandas as pd

ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?\s?(Z|[-+]\d\d(?::?\d\d)?)?)?")
WRITTEN = re.compile(
    r"(?:\d{1,4}([-/.])\d\d?\1\d{4}|\d{4}([-/.])\d\d?\2\d\d?|\d\d?/\d\d?/\d\d"
    r"|\d\d?[- ][A-Z][a-z]{2,8}[- ]\d\d(?:\d\d)?|[A-Z][a-z]{2,8} \d\d?, \d{4})"
    r"(?: \d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?)?"
)
ANY_DATE = re.compile(f"{WRITTEN.pattern}|{ISO.pattern}")
DAYS = (
    *(f"%Y{mark}%m{mark}%d" for mark in "-/."),
    *(f"%d{mark}%m{mark}%Y" for mark in "-/."),
    *("%m/%d/%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def date_readings(texts: list[str], pattern: str | None) -> dict[str, pd.DatetimeIndex]:
    """The different readings that make sense of the most texts, by pattern. The others are NaT."""
    if pattern:
        return {pattern: pd.to_datetime(texts, format=pattern, errors="coerce", utc="%z" in pattern)}
    iso = [ISO.fullmatch(text) for text in texts]
    if any(iso):
        zoned = any(found and found[1] for found in iso)
        candidates = [text if found else "" for text, found in zip(texts, iso, strict=True)]
        return {"%Y-%m-%d": pd.to_datetime(candidates, format="ISO8601", errors="coerce", utc=zoned)}
    # One text of each shape shows which patterns are worth trying on all of them.
    shapes = list({re.sub(r"\d", "0", text): text for text in texts if ANY_DATE.fullmatch(text)}.values())[:50]
    found: dict[str, pd.DatetimeIndex] = {}
    for day, time in product(DAYS, TIMES):
        if pd.to_datetime(shapes, format=day + time, errors="coerce").notna().any():
            dates = pd.to_datetime(texts, format=day + time, errors="coerce")
            # Spreadsheets leave out a time of midnight, and seconds that are zero.
            earlier = next((known for known in found if known.startswith(day)), None)
            found[earlier or day + time] = found[earlier].where(dates.isna(), dates) if earlier else dates
    most = max((len(dates.dropna()) for dates in found.values()), default=0)
    best: dict[str, pd.DatetimeIndex] = {}
    for name, dates in found.items():
        if len(dates.dropna()) == most and not any(map(dates.equals, best.values())):
            best[name] = dates
    return best
