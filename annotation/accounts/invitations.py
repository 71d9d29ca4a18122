"""Renames and deletes accounts whose invitation has not been accepted."""

from django.db import transaction

from annotation.models import Rater, User


@transaction.atomic
def rename_invitation(user: User, username: str) -> None:
    """Rename `user`, and link it to the rater named `username`.

    Ratings that were imported under the previous name stay with that name.
    """
    previous_rater_id = user.rater_id
    user.username = username
    user.rater = Rater.objects.get_or_create_by_name(username)
    user.save(update_fields=["username", "rater"])
    Rater.objects.filter(pk=user.rater_id).update(name=username)
    _delete_rater_if_unused(previous_rater_id)


@transaction.atomic
def delete_invitation(user: User) -> None:
    """Delete `user`. Ratings that were imported under its name are retained."""
    user.delete()
    _delete_rater_if_unused(user.rater_id)


def _delete_rater_if_unused(rater_id: int) -> None:
    Rater.objects.filter(pk=rater_id, account=None, ratings=None).delete()
