"""The language registry. A definition is imported on first use, because its libraries are large."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Every language module imports this package, so it must not load NumPy.
    from scoring.engine.languages.base import LanguageSpec


def _load_english() -> LanguageSpec:
    from scoring.engine.languages.english.definition import LANGUAGE  # noqa: PLC0415

    return LANGUAGE


def _load_russian() -> LanguageSpec:
    from scoring.engine.languages.russian.definition import LANGUAGE  # noqa: PLC0415

    return LANGUAGE


LANGUAGE_LOADERS: dict[str, Callable[[], LanguageSpec]] = {"en": _load_english, "ru": _load_russian}


@cache
def load_language(code: str) -> LanguageSpec:
    """Return the definition of the language whose ISO 639-1 code is `code`."""
    return LANGUAGE_LOADERS[code]()
