"""Models for background jobs, uploads, analysis results, model versions and the search index."""

from scoring.models.jobs import Job, ScoreRequest, Worker, WorkStatus
from scoring.models.results import Analysis, Score, TextSpans, TopicEmbedding
from scoring.models.search import SearchIndexCount, SearchIndexEntry
from scoring.models.uploads import Upload, UploadChunk, UploadItem
from scoring.models.versions import ModelVersion

__all__ = [
    "Analysis",
    "Job",
    "ModelVersion",
    "Score",
    "ScoreRequest",
    "SearchIndexCount",
    "SearchIndexEntry",
    "TextSpans",
    "TopicEmbedding",
    "Upload",
    "UploadChunk",
    "UploadItem",
    "WorkStatus",
    "Worker",
]
