"""The entry point: gathers the commands, and turns our errors into one message and exit code 2."""

import importlib
import importlib.util
import sys

import typer

from wekabridge.errors import WekaBridgeError

COMMANDS = (
    "select", "rank", "evaluate", "predict", "experiment", "reproduce", "verify",
    "convert", "info", "schemes", "datasets", "gui", "doctor",
)  # fmt: skip

app = typer.Typer(
    help="Weka 3.9 from Python: Weka's own answers, many times faster, never silently wrong.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)
for name in COMMANDS:
    # Command modules import the library inside their functions, which keeps --help instant.
    if importlib.util.find_spec(f"wekabridge.cli.{name}"):
        app.command(name)(getattr(importlib.import_module(f"wekabridge.cli.{name}"), name))


def main() -> None:
    try:
        app()
    except (WekaBridgeError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
