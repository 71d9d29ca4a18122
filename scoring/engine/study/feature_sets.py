"""The models that the English readability paper's experiment compares."""

from scoring.engine.core.features import FeatureFamily
from scoring.engine.languages.base import LanguageSpec

# The keys are stored in study results. "fog" is the language's baseline readability formula, which
# for English is the Gunning fog index.
MODEL_NAMES = {
    "mean": "Always the average level",
    "length": "Length alone",
    "fog": "{formula} alone",
    "readability": "Readability formulas",
    "vocabulary": "Vocabulary",
    "syntax": "Syntax",
    "all": "All three families",
    "selected": "Selected features",
    "production": "Levelshelf’s own model",
}


def get_paper_feature_keys(language: LanguageSpec) -> list[str]:
    return [key for key, feature in language.catalogue.items() if feature.in_paper]


def build_feature_sets(language: LanguageSpec) -> dict[str, list[str]]:
    """Return the feature keys, by model key, of each SVR model that has no feature selection."""
    keys = get_paper_feature_keys(language)
    return {
        "length": ["words"],
        "fog": [key for key in language.catalogue if key in ("fog", f"{language.code}_fog")],
        **{
            family.value: [key for key in keys if language.catalogue[key].family == family]
            for family in FeatureFamily
        },
        "all": keys,
    }
