"""Factories, clients and servers that tests share."""
