"""The `wekabridge` command: one thin module for each subcommand."""
