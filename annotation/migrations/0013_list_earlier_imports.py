"""Makes the imported ratings of earlier releases undoable, as one import per rater."""

from itertools import groupby
from operator import attrgetter

from django.db import migrations
from django.db.models import Exists, OuterRef, Q, Subquery


def create_imports(apps, schema_editor):
    assignment_model = apps.get_model("annotation", "Assignment")
    rating_model = apps.get_model("annotation", "Rating")
    import_model = apps.get_model("annotation", "RatingImport")
    entry_model = apps.get_model("annotation", "ImportedRating")
    same_pair = {"rater": OuterRef("rater"), "text": OuterRef("text")}
    is_imported = Exists(assignment_model.objects.filter(**same_pair, status="imported"))
    replaced_rating = rating_model.objects.filter(
        **same_pair, pk__lt=OuterRef("pk"), is_withdrawn=False, rater__account__isnull=False
    ).order_by("-pk")[:1]
    # Every rating of a rater without an account is imported. For other raters, the assignment
    # shows the origin of only the current rating, and only the rating page records a duration.
    # A replaced rating without one has an unknown origin, so undo must neither delete nor restore
    # it. The rating that replaced it is therefore omitted.
    ratings = (
        rating_model.objects.filter(is_imported, Q(rater__account=None) | Q(is_current=True))
        .annotate(
            replaced_id=Subquery(replaced_rating.values("pk")),
            replaced_duration_seconds=Subquery(replaced_rating.values("duration_seconds")),
        )
        .filter(Q(replaced_id__isnull=True) | Q(replaced_duration_seconds__isnull=False))
        .select_related("rater")
        .order_by("rater", "pk")
    )
    for rater, group in groupby(ratings, attrgetter("rater")):
        rater_ratings = list(group)
        rating_import = import_model.objects.create(
            name=f"Earlier imports of ratings by {rater.name}",
            imported_at=rater_ratings[-1].created_at,
        )
        entry_model.objects.bulk_create(
            entry_model(
                rating_import=rating_import,
                rating=rating,
                replaced_rating_id=rating.replaced_id,
                previous_assignment_status="rated" if rating.replaced_id else "",
            )
            for rating in rater_ratings
        )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0012_rating_imports")]

    operations = [migrations.RunPython(create_imports, migrations.RunPython.noop)]
