"""Django management package of the `config` app."""
