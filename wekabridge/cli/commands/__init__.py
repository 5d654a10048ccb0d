"""One module for each command, with a function of its name. `wekabridge.cli.app` finds them here."""
