"""Commands that set up, run, back up and restore an installation."""
