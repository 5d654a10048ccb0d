"""The option that lets `io.require_writable` pass an output file that exists. Nothing lets it pass an input."""

from typing import Annotated

from typer import Option

Force = Annotated[bool, Option("--force", help="Replace output files that exist, but never an input.")]
