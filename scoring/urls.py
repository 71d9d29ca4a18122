"""URL patterns for the HTML pages of the scoring app.

The paths are public, so they can differ from the terms in the code: "brought" means uploaded, and
"starter" is the pretrained model.
"""

from django.urls import path

from scoring.views import (
    apparatus,
    comparison,
    imports,
    jobs,
    library,
    model_versions,
    ocr_reviews,
    sample_data,
    study,
    text_management,
    texts,
    upload_results,
    uploads,
)

urlpatterns = [
    path("", library.show_library, name="library"),
    path("library/texts.csv", library.download_search_results, name="export-search"),
    path("library/suggestions/", library.show_filter_suggestions, name="filter-suggestions"),
    path("library/activity/", library.show_activity, name="library-activity"),
    path("library/samples/", sample_data.add_samples, name="add-samples"),
    path(
        "library/collection/download/", sample_data.download_collection, name="download-collection"
    ),
    path("library/collection/upload/", sample_data.upload_collection, name="upload-collection"),
    path("texts/new/", uploads.add_texts, name="new-text"),
    path("texts/check/<int:item_id>/", ocr_reviews.check_ocr_text, name="check-ocr"),
    path("texts/check/<int:item_id>/discard/", ocr_reviews.discard_ocr_text, name="discard-ocr"),
    path(
        "texts/check/<int:item_id>/pages/<int:page_number>/",
        ocr_reviews.show_ocr_preview,
        name="ocr-preview",
    ),
    path("texts/brought/", upload_results.show_latest_upload, name="latest-upload"),
    path(
        "texts/brought/<int:upload_id>/", upload_results.show_upload_results, name="upload-results"
    ),
    path(
        "texts/brought/<int:upload_id>/cancel/", upload_results.cancel_upload, name="cancel-upload"
    ),
    path("texts/compare/", comparison.show_comparison, name="compare-texts"),
    path("texts/deleted/", text_management.show_deleted_texts, name="deleted-texts"),
    path("texts/<int:text_id>/", texts.show_text, name="text"),
    path("texts/<int:text_id>/reveal/", texts.reveal_level, name="reveal-level"),
    path("texts/<int:text_id>/retry/", texts.retry_analysis, name="retry-text"),
    path("texts/<int:text_id>/word/", texts.show_word_panel, name="word-panel"),
    path("texts/<int:text_id>/similar/", texts.show_similar_texts, name="similar-texts"),
    path("texts/<int:text_id>/handout/", texts.show_handout, name="handout"),
    path("texts/<int:text_id>/edit/", text_management.edit_text, name="edit-text"),
    path("texts/<int:text_id>/passage/", apparatus.show_apparatus, name="apparatus"),
    path("texts/<int:text_id>/passage/save/", apparatus.update_apparatus, name="update-apparatus"),
    path("texts/<int:text_id>/privacy/", text_management.set_privacy, name="set-privacy"),
    path("texts/<int:text_id>/delete/", text_management.delete_text, name="delete-text"),
    path("texts/<int:text_id>/restore/", text_management.restore_text, name="restore-text"),
    path("ratings/import/", imports.import_ratings, name="import-ratings"),
    path("ratings/import/<int:import_id>/undo/", imports.undo_import, name="undo-import"),
    path("models/", model_versions.show_model_versions, name="models"),
    # Shares the list's URL name, so that the navigation highlights "Model" on a version's page.
    path("models/<int:version_id>/", model_versions.show_model_version, name="models"),
    path(
        "models/<int:version_id>/texts.csv",
        model_versions.download_training_data,
        name="training-data",
    ),
    path("models/advice/", model_versions.show_retraining_status, name="retraining-status"),
    path("models/retrain/", model_versions.start_retraining, name="start-retraining"),
    path(
        "models/starter/activate/", model_versions.activate_model, name="activate-pretrained-model"
    ),
    path("models/<int:version_id>/activate/", model_versions.activate_model, name="activate-model"),
    path("jobs/", jobs.show_jobs, name="jobs"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry-job"),
    path("jobs/texts/retry/", jobs.retry_failed_texts, name="retry-failed-texts"),
    path("jobs/texts/<int:text_id>/retry/", jobs.retry_failed_text, name="retry-failed-text"),
    path("study/", study.show_study, name="study"),
    path("study/run/", study.start_study, name="run-study"),
    path("study/features.csv", study.download_feature_matrix, name="study-features"),
    path("study/<int:job_id>/<slug:name>.csv", study.download_table, name="study-table"),
    path("study/<int:job_id>/<slug:name>.png", study.show_figure, name="study-figure"),
]
