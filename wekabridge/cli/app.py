"""The entry point: gathers the commands, and turns our errors into one message and exit code 2."""

import gc
import importlib
import os
import pkgutil
import sys

import typer

from wekabridge.cli import commands
from wekabridge.cli.output import harmless_output
from wekabridge.errors import WekaBridgeError

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]
INTERRUPTED = 130  # What Typer exits with after Ctrl-C.


def application(names: list[str]) -> typer.Typer:
    """The program with these commands."""
    app = typer.Typer(
        help="Weka 3.9 from Python: Weka's own answers, many times faster, never silently wrong.",
        no_args_is_help=True,
        add_completion=False,
        context_settings={"help_option_names": ["--help", "-h"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)
    for name in names:
        # Command modules import the library inside their functions, which keeps --help instant.
        app.command(name)(getattr(importlib.import_module(f"{commands.__name__}.{name}"), name))
    return app


@harmless_output()
def main() -> None:
    gc.set_threshold(50_000)  # Importing pandas makes many objects that last, and collecting among them frees nothing.
    try:
        # Only the command that is called is loaded, which a small job notices.
        application([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)()
    except (WekaBridgeError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            # Files are whole and the archive is on disk by now, so don't wait for threads that still compute.
            print("Interrupted.", file=sys.stderr, flush=True)
            os._exit(INTERRUPTED)
        raise


def program() -> None:
    """`main`, in a process of its own."""
    try:
        main()
    finally:
        gc.freeze()  # Python would otherwise look through every object, several times, as it ends.
