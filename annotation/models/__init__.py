"""Models for users, texts, ratings and school settings."""

from annotation.models.duplicate_uploads import DuplicateUpload
from annotation.models.imports import ImportedRating, ImportedText, RaterFile, RatingImport
from annotation.models.ratings import Assignment, Flag, LevelExposure, Rating
from annotation.models.school import LevelGuide, School, WordCorrection, WordList
from annotation.models.sources import TextSource
from annotation.models.texts import MinHashKey, Tag, Text
from annotation.models.tokens import ApiToken
from annotation.models.users import Rater, Severity, User

__all__ = [
    "ApiToken",
    "Assignment",
    "DuplicateUpload",
    "Flag",
    "ImportedRating",
    "ImportedText",
    "LevelExposure",
    "LevelGuide",
    "MinHashKey",
    "Rater",
    "RaterFile",
    "Rating",
    "RatingImport",
    "School",
    "Severity",
    "Tag",
    "Text",
    "TextSource",
    "User",
    "WordCorrection",
    "WordList",
]
