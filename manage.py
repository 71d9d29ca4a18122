#!/usr/bin/env python
"""Runs the `levelshelf` command from a checkout."""

from config.cli import main

if __name__ == "__main__":
    main()
