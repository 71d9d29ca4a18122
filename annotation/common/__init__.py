"""Helpers for views and forms that both Django apps use."""
