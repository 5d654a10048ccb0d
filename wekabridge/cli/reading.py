"""The options that say how to read a file. Every command that reads tables has them all."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wekabridge.errors import SettingError

Types = Annotated[
    list[str] | None,
    Option("--type", metavar="COLUMN=TYPE", help="Force a column to numeric, nominal, string, date or date:FORMAT."),
]
Encoding = Annotated[str, Option("--encoding", metavar="NAME", help="The text encoding of the input files.")]
Delimiter = Annotated[str | None, Option(metavar="CHARACTER", help="Between the cells of a text file; or tab.")]
Decimal = Annotated[str | None, Option(metavar="MARK", help="The decimal mark: . or ,")]
Header = Annotated[bool | None, Option("--header/--no-header", help="Whether the first row holds names.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
Raw = Annotated[bool, Option("--raw", help="Keep every column and label of a published intrusion-detection file.")]


@dataclass(frozen=True, kw_only=True)
class Reading:
    types: Types = None
    encoding: Encoding = "utf-8"
    delimiter: Delimiter = None
    decimal: Decimal = None
    header: Header = None
    sheet: Sheet = None
    raw: Raw = False

    @property
    def forced(self) -> dict[str, str]:
        """The types that were given, by column."""
        if malformed := [pair for pair in self.types or () if "=" not in pair]:
            raise SettingError(f"--type is {malformed[0]!r}; write it as COLUMN=TYPE, such as {malformed[0]}=nominal.")
        return dict(pair.rsplit("=", 1) for pair in self.types or ())

    def keywords(self, files: Sequence[Path], others: Sequence[Path] = ()) -> dict[str, Any]:
        """The keywords of `read` for these files, less those that only the command's `others` have a use for."""
        from wekabridge.io.formats import options_taken

        options = {
            "delimiter": "\t" if self.delimiter in ("tab", r"\t") else self.delimiter,
            "decimal": self.decimal,
            "header": self.header,
            "sheet": self.sheet,
            "layout": False if self.raw else None,
        }
        given = {name: value for name, value in options.items() if value is not None}
        for name in options_taken(others, given).keys() - options_taken(files, given).keys():
            del given[name]
        return {"types": self.forced, "encoding": self.encoding, **given}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of `Reading` as an option, in place of the command's last parameter, `reading`."""
    shared = inspect.signature(Reading).parameters
    *own, _ = inspect.signature(command, eval_str=True).parameters.values()

    @functools.wraps(command)
    def gather(**options: Any) -> None:
        command(reading=Reading(**{name: options.pop(name) for name in shared}), **options)

    vars(gather)["__signature__"] = inspect.Signature([*own, *shared.values()])
    return gather
