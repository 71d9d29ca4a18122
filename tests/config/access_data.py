"""Creates a database object for every kind of URL parameter, for the access control tests."""

from base64 import b64encode

from django.contrib.auth.tokens import default_token_generator
from django.utils.http import urlsafe_base64_encode

from annotation.ingestion.files import FileResult
from annotation.ingestion.ocr_result import OcrResult
from annotation.ingestion.records import Record
from annotation.library.visibility import delete_text
from annotation.models import Assignment, Flag, LevelGuide, RatingImport, Text, User, WordList
from annotation.partitions import ENGLISH_PARTITION
from scoring.models import Analysis, Job, Upload, UploadItem, WorkStatus
from scoring.training.retrain import train_candidate
from scoring.training.study.results import as_job_result
from scoring.uploads.ocr_reviews import build_ocr_review
from scoring.uploads.storage import replace_content
from tests.support.factories import EASY_TEXT, add_graded_texts, add_text, rate_text

# Appears only in the body and metadata of the owner's private texts.
SECRET = "zanzibar"
# `group` is omitted: near-duplicates inherit it while the text is shared, and correctly retain it.
METADATA_FIELDS = ("title", "author", "url", "licence", "tags", "collection")


def create_url_objects(owner, colleague):
    """Return URL parameters for a shared, a private and a deleted private text of `owner`.

    The texts are shared, rated, flagged and used for training before they become private, so that
    every table that could leak them refers to them.
    """
    texts = {"shared": add_text(f"Open to all. {EASY_TEXT}")}
    for kind in ("private", "deleted", "failed"):
        metadata = dict.fromkeys(METADATA_FIELDS, f"{SECRET} {kind}")
        texts[kind] = add_text(f"{SECRET} is {kind}. {EASY_TEXT}", **metadata)
    Text.objects.update(added_by=owner)
    flags = {
        kind: _create_disputed_ratings_and_flag(text, owner, colleague)
        for kind, text in texts.items()
    }
    add_graded_texts(20)
    LevelGuide.objects.create(scale="esl", level_number=1, anchor=texts["private"])
    common_ids = _create_other_objects(owner)
    for kind in ("private", "deleted", "failed"):
        texts[kind].refresh_from_db()
        Text.objects.filter(pk=texts[kind].pk).update(private_to=texts[kind].added_by)
    delete_text(texts["deleted"])
    Analysis.objects.filter(text=texts.pop("failed")).update(status=WorkStatus.FAILED, error=SECRET)
    return {
        kind: {
            **common_ids,
            "id": text.pk,
            "text_id": text.pk,
            "assignment_id": owner.rater.assignments.get(text=text).pk,
            "flag_id": flags[kind].pk,
        }
        for kind, text in texts.items()
    }


def _create_disputed_ratings_and_flag(text, owner, colleague):
    """Save conflicting ratings of `text` by both users, and return a flag by `colleague`."""
    rate_text(text, owner.username, 1)
    rate_text(text, colleague.username, 6)
    Assignment.objects.update_or_create(text=text, rater=owner.rater, defaults={"outcome": "rated"})
    assignment, _ = Assignment.objects.update_or_create(
        text=text, rater=colleague.rater, defaults={"outcome": "rated"}
    )
    return Flag.objects.create(assignment=assignment, reason=Flag.Reason.BROKEN, note=text.title)


def _create_other_objects(owner):
    """Create the objects that do not depend on a text, and return their URL parameters."""
    invited_user = User.objects.create_user("invited", None)
    word_list = WordList.objects.create(
        partition=ENGLISH_PARTITION.key, name="Unit 1", word_count=0, difficulties={}
    )
    summary = {"scale": "esl", "models": [], "levels": [], "ranking": []}
    study_job = Job.objects.create(
        kind=Job.Kind.STUDY,
        options={"shelf": ENGLISH_PARTITION.key, "scale": "esl"},
        status=WorkStatus.DONE,
        result=as_job_result(summary, {"levels": b"a figure"}),
    )
    upload = Upload.objects.create(user=owner)
    UploadItem.objects.create(upload=upload, index=0, name=f"{SECRET}.pdf", is_staged=False)
    photo = Record(SECRET, ocr=OcrResult([], {1: b64encode(SECRET.encode()).decode()}))
    review = build_ocr_review(FileResult("photo.jpg", [photo]))
    photo_item = UploadItem.objects.create(
        upload=upload,
        index=1,
        is_staged=False,
        status=WorkStatus.DONE,
        review_url_name=review.url_name,
        review_data=review.data,
    )
    replace_content(photo_item, review.attachments)
    return {
        "upload_id": upload.pk,
        "item_id": photo_item.pk,
        "page_number": 1,
        "user_id": invited_user.pk,
        "uidb64": urlsafe_base64_encode(str(invited_user.pk).encode()),
        "token": default_token_generator.make_token(invited_user),
        "token_id": owner.api_tokens.get().pk,
        "import_id": RatingImport.objects.create(name="ratings.csv").pk,
        "list_id": word_list.pk,
        "version_id": train_candidate(ENGLISH_PARTITION).pk,
        "job_id": study_job.pk,
        "failed_job_id": Job.objects.create(kind=Job.Kind.RESCORE, status=WorkStatus.FAILED).pk,
        "name": "levels",
    }
