"""Reads word processor documents and presentations with anydoc, in the sandbox."""
