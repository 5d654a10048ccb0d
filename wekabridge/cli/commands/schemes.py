"""`wekabridge schemes`: what Weka has, and each scheme's options."""

from typing import Annotated

from typer import Argument, Option

from wekabridge.cli.options import Json
from wekabridge.cli.output import print_json, print_table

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
    from wekabridge.bridge import listing

    found = listing.schemes(scheme, role=role)
    if not isinstance(found, listing.Explanation):
        print_json(found.to_dict("records")) if as_json else print_table(found[["role", "name", "class"]])
    elif as_json:
        # Defaults go as text, since JSON has no infinity.
        print_json(
            vars(found) | {"parameters": [{**each, "default": repr(each["default"])} for each in found.parameters]}
        )
    else:
        print(found)
