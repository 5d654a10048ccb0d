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
    Option(
        "--role",
        metavar="ROLE",
        help="classifier, filter, clusterer, associator, evaluator, search or kernel.",
    ),
]


def schemes(scheme: Name = None, role: Kind = None, as_json: Json = False) -> None:
    """List Weka's schemes, or explain one and its options."""
    from wekabridge.bridge.catalogue import BASE_CLASSES
    from wekabridge.checks import require_choice

    roles = [require_choice("--role", role, BASE_CLASSES)] if role else list(BASE_CLASSES)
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

    from wekabridge.bridge.catalogue import resolve, role_of
    from wekabridge.bridge.options import CommandLine
    from wekabridge.bridge.schemes import canonical, defaults_of, describe

    line = CommandLine.parse(scheme)
    name = resolve(line.name, *roles)
    role = role_of(name)
    assert role is not None
    summary, options = describe(name)
    full = canonical(scheme, role) if line.words else str(defaults_of(name))
    if as_json:
        listed = [{"synopsis": synopsis, "description": text} for synopsis, text in options]
        print_json({"scheme": full, "role": role, "summary": summary, "options": listed})
        return
    paragraphs = (textwrap.fill(paragraph, 100) for paragraph in summary.strip().splitlines())
    print(full, "", *paragraphs, "", sep="\n")
    for synopsis, text in options:
        print(synopsis)
        if text:
            print(textwrap.indent(textwrap.fill(text, 96), "    "))
