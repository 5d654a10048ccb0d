"""Schemes from someone else's file, without the options that would write a file or run its code."""

import re

from wekabridge.errors import SettingError

_SAVED_DICTIONARY = re.compile(r'\s-dictionary\s+(?:(\\*").*?\1|[^\s"]*[^\s"\\])')
# Weka reads these schemes' files without any list of allowed classes, some as soon as their options are set.
_LOADS_CODE = re.compile(
    r"""(?isx) SerializedClassifier | -serialized\b | scripting | Groovy | Jython | \.sklearn\. | \.mlr\.
    | InputMappedClassifier .* [\s"](?-i:-L)\b (?! \s+ -?\d+(\.\d+)?(E-\d+)? (\s|$) )  # Not the -L of its base."""
)


def harmless(scheme: str) -> str:
    """The scheme without StringToWordVector's output file. One that loads a model or a script is refused.

    >>> harmless('FilteredClassifier -F "StringToWordVector -dictionary words.txt -L"')
    'FilteredClassifier -F "StringToWordVector -L"'
    """
    if found := _LOADS_CODE.search(scheme):
        raise SettingError(
            f"The scheme loads a model or a script from a file ({found[0].split()[0]}), which can run any code, so it "
            "is not replayed. If you trust it, give the scheme to `wekabridge evaluate` yourself."
        )
    if re.search(r"(?<!FixedDictionary)StringToWordVector", scheme, re.IGNORECASE):
        scheme = _SAVED_DICTIONARY.sub("", scheme)
        if "-dictionary" in scheme:
            raise SettingError("The scheme would write a dictionary file. Take its -dictionary option out.")
    return scheme
