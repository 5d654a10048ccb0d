"""Schemes from someone else's file, without the options that would write a file or run its code."""

import re

from wekabridge.errors import SettingError

_SAVED_DICTIONARY = re.compile(r'\s-dictionary\s+(?:(\\*").*?\1|[^\s"]*[^\s"\\])')
# Weka reads these schemes' files without any list of allowed classes, some as soon as their options are set.
_LOADS_CODE = re.compile(
    r"""(?x) SerializedClassifier | -serialized\b | InputMappedClassifier.*[\s"]-L\b
    | scripting | Groovy | Jython | \.sklearn\. | \.mlr\.""",
    re.DOTALL,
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
    if re.search(r"(?<!FixedDictionary)StringToWordVector", scheme):
        scheme = _SAVED_DICTIONARY.sub("", scheme)
        if "-dictionary" in scheme.replace("-binary-dict", ""):
            raise SettingError("The scheme would write a dictionary file. Take its -dictionary option out.")
    return scheme
