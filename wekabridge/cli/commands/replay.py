"""`wekabridge replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wekabridge.cli.options import Json, TestFile
from wekabridge.cli.output import print_json, print_notes
from wekabridge.cli.reading import Encoding

Source = Annotated[
    str,
    Argument(metavar="FILE", help="An Explorer's buffer, a `java weka...` command, or an Experimenter's .xml or .exp."),
]
Data = Annotated[
    list[Path] | None,
    Option("--data", metavar="DATA", help="The data, or its folder. Default: look beside FILE, and here."),
]
Target = Annotated[str | None, Option("--target", metavar="COLUMN", help="The class. Default: the one that fits.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The shuffle's seed. Default: the likely ones.")]


def replay(
    source: Source,
    data: Data = None,
    test: TestFile = None,
    target: Target = None,
    seed: Seed = None,
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Reproduce a result from what Weka saved, figure by figure. Exits with 1 if any figure differs."""
    from wekabridge.bridge.jvm import start_soon

    start_soon()

    from wekabridge import replaying

    outcome = replaying.replay(source, data, test=test, target=target, seed=seed, encoding=encoding)
    print_notes(outcome.notes)
    if as_json:
        print_json(outcome.to_dict())
    else:
        print(outcome)
    raise Exit(0 if outcome.matches else 1)
