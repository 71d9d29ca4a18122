"""Project settings, the command-line entry point, the web server and backups."""
