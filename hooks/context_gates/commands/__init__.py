"""The console scripts: one module per `context-gates` subcommand, and `hook` for the gates."""
