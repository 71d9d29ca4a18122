"""Entry point for `python -m config`."""

from config.cli import main

main()
