"""Models for uploads that wait for a worker, and for their results."""

from django.db import models
from django.db.models import Count, Q
from django.urls import reverse

from annotation.models import Text, User
from scoring.models.jobs import UNFINISHED_STATUSES, Claimable, WorkStatus


class UploadQuerySet(models.QuerySet["Upload"]):
    def owned_by(self, user: User) -> UploadQuerySet:
        """Return the completely stored uploads of `user`, newest first, with their item counts."""
        uploads = self.filter(user=user, items__is_staged=False).annotate(
            first_name=models.Min("items__name"),
            item_count=Count("items"),
            unfinished_count=Count("items", filter=Q(items__status__in=UNFINISHED_STATUSES)),
            failed_count=Count("items", filter=Q(items__status=WorkStatus.FAILED)),
            review_count=Count("items", filter=~Q(items__review_url_name="")),
        )
        return uploads.order_by("-pk")


class Upload(models.Model):
    """One form submission. Only `user` may see it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    options = models.JSONField(default=dict)
    # Identifies a repeated submission of the same form with the same content.
    fingerprint = models.CharField(max_length=64, blank=True)

    objects = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upload-results", args=[self.pk])


class UploadItemQuerySet(models.QuerySet["UploadItem"]):
    def committed(self) -> UploadItemQuerySet:
        return self.filter(is_staged=False)

    def unfinished(self) -> UploadItemQuerySet:
        return self.filter(status__in=UNFINISHED_STATUSES)

    def awaiting_review(self, user: User, url_name: str) -> UploadItemQuerySet:
        """Return the items of `user` that wait for a decision on the page `url_name`."""
        return self.filter(upload__user=user, review_url_name=url_name)


class UploadItem(Claimable):
    """A file, an archive entry or a URL of an upload, and the result of reading it."""

    class Kind(models.TextChoices):
        FILE = "file"
        ARCHIVE_ENTRY = "entry"
        URL = "url"  # `name` is the URL
        RECORDS = "records"  # already read, as by a review
        RATINGS = "ratings"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="items")
    index = models.PositiveIntegerField()  # within the upload; an entry has its archive's index
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.TextField()
    byte_count = models.PositiveBigIntegerField(default=0)
    # True until all chunks are written. Workers and pages ignore a staged item.
    is_staged = models.BooleanField(default=True)
    is_urgent = models.BooleanField(default=False)  # True if a user is waiting for the result
    # When a worker first began to add its texts. A retry counts the texts since then as new.
    adding_started_at = models.DateTimeField(null=True)

    text = models.ForeignKey(Text, models.SET_NULL, null=True, related_name="+")  # if exactly one
    character_count = models.PositiveBigIntegerField(default=0)
    new_text_count = models.PositiveIntegerField(default=0)
    duplicate_count = models.PositiveIntegerField(default=0)
    summary = models.TextField(blank=True)  # if set, it is shown instead of the counts
    warnings = models.JSONField(default=list)

    # Set while the result waits for the user's decision. See `scoring.uploads.reviews`.
    review_url_name = models.CharField(max_length=100, blank=True)
    review_prompt = models.CharField(max_length=200, blank=True)
    review_data = models.JSONField(default=dict)

    objects = UploadItemQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "is_urgent"], name="upload_item_queue")]

    def __str__(self) -> str:
        return self.name

    @property
    def review_url(self) -> str:
        return reverse(self.review_url_name, args=[self.pk]) if self.review_url_name else ""


class UploadChunk(models.Model):
    """A part of an item's content. It is in the database, which is all that the hosts share."""

    item = models.ForeignKey(UploadItem, models.CASCADE, related_name="chunks")
    attachment_name = models.CharField(max_length=100, blank=True)  # empty for the source file
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk}"
