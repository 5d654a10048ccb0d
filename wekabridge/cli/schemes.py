"""`wekabridge schemes`: what Weka has, and each scheme's options."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wekabridge.cli.options import Json
from wekabridge.cli.output import print_json, print_table

if TYPE_CHECKING:
    from wekabridge.bridge.catalogue import Role

Name = Annotated[str | None, Argument(metavar="[SCHEME]", help="A name such as J48, with any options.")]
Kind = Annotated[
    str | None,
    Option("--role", metavar="ROLE", help="classifier, filter, clusterer, associator, evaluator, search or kernel."),
]


def schemes(scheme: Name = None, role: Kind = None, as_json: Json = False) -> None:
    """List Weka's schemes, or explain one and its options."""
    from wekabridge.bridge.catalogue import BASE_CLASSES
    from wekabridge.learners.parameters import choice

    roles = [choice("--role", role, BASE_CLASSES)] if role else list(BASE_CLASSES)
    if scheme is None:
        _list(roles, as_json)
    else:
        _explain(scheme, roles, as_json)


def _list(roles: list[Role], as_json: bool) -> None:
    import pandas as pd

    from wekabridge.bridge.catalogue import classes, short_name

    rows = [{"role": role, "name": short_name(name), "class": name} for role in roles for name in classes(role)]
    if as_json:
        print_json(rows)
    else:
        print_table(pd.DataFrame(rows))


def _explain(scheme: str, roles: list[Role], as_json: bool) -> None:
    import textwrap

    from wekabridge.bridge.catalogue import role_among
    from wekabridge.bridge.options import CommandLine
    from wekabridge.bridge.schemes import canonical, describe

    role = role_among(CommandLine.parse(scheme).name, roles)
    summary, options = describe(scheme, role)
    if as_json:
        listed = [{"synopsis": synopsis, "description": text} for synopsis, text in options]
        print_json({"scheme": canonical(scheme, role), "role": role, "summary": summary, "options": listed})
        return
    print(canonical(scheme, role), "", *(textwrap.fill(line, 100) for line in summary.strip().splitlines()), "", sep="\n")
    for synopsis, text in options:
        print(synopsis)
        if text:
            print(textwrap.indent(textwrap.fill(text, 96), "    "))
