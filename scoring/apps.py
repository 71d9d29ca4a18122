"""The configuration of the `scoring` app."""

from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        """Refresh the search index entries on each `texts_changed` signal."""
        # Models cannot be imported until the app registry is ready.
        from annotation.models.tracking import texts_changed  # noqa: PLC0415
        from scoring.search.indexing import refresh_entries  # noqa: PLC0415

        texts_changed.connect(refresh_entries)
