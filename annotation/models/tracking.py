"""Sends the `texts_changed` signal for every ORM write to a text or to a row keyed by a text id.

Django's own signals skip `update` and the bulk methods. Raw SQL and migrations send no signal.

Each write first locks the texts. Writers of one text therefore run one after another, and a
receiver reads everything that the previous writer committed. To avoid deadlocks, a transaction
that writes several times must call `lock_texts` on all its texts before it locks other rows.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import Any, ClassVar

from django.apps import apps
from django.db import models, transaction
from django.dispatch import Signal

# Keeps a statement within SQLite's limit on parameters.
BATCH_SIZE = 2000

# Sent with `text_ids` after the write, inside its transaction, while those texts are locked.
texts_changed = Signal()


def lock_texts(text_ids: Collection[int] | models.QuerySet[Any, Any]) -> list[int]:
    """Lock the texts in `text_ids` until the transaction ends, and return the ids that exist.

    The locks are taken in primary key order, and do not block inserts that refer to the texts.
    """
    texts = apps.get_model("annotation", "Text").objects.filter(pk__in=text_ids)
    return list(texts.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))


@contextmanager
def _track_write(
    model: type[TrackedModel], text_ids: Collection[int] | models.QuerySet[Any, Any]
) -> Iterator[list[int]]:
    """Lock `text_ids` and yield them as a list, which the caller extends with inserted ids."""
    with transaction.atomic(savepoint=False):
        changed_ids = lock_texts(text_ids)
        yield changed_ids
        for batch in batched(sorted(set(changed_ids)), BATCH_SIZE, strict=False):
            texts_changed.send(model, text_ids=batch)


class TrackedQuerySet[Model: TrackedModel, Row = Model](models.QuerySet[Model, Row]):
    """Sends `texts_changed` for bulk writes. Django implements `bulk_update` with `update`."""

    def bulk_create(self, objs: Iterable[Model], *args: Any, **kwargs: Any) -> list[Model]:
        rows = list(objs)
        with _track_write(self.model, [row.pk for row in rows if row.pk]) as text_ids:
            super().bulk_create(rows, *args, **kwargs)
            text_ids.extend(row.pk for row in rows if row.pk)
        return rows

    def update(self, **kwargs: Any) -> int:
        if self.model.untracked_fields.issuperset(kwargs):
            return super().update(**kwargs)
        with _track_write(self.model, self.values("pk")) as text_ids:
            # Update only the locked rows: a concurrent commit may have made more rows match.
            return sum(
                models.QuerySet.update(self.filter(pk__in=batch), **kwargs)
                for batch in batched(text_ids, BATCH_SIZE, strict=False)
            )

    def delete(self) -> tuple[int, dict[str, int]]:
        with _track_write(self.model, self.values("pk")) as text_ids:
            return models.QuerySet.delete(self.filter(pk__in=text_ids))

    # As in Django, `Model.objects.delete()` must not exist.
    delete.queryset_only = True  # type: ignore[attr-defined]


class TrackedModel(models.Model):
    """A model whose primary key is a text's id. Its manager must use `TrackedQuerySet`."""

    # Fields that no receiver reads. An `update` of only these sends no signal.
    untracked_fields: ClassVar[frozenset[str]] = frozenset()

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        with _track_write(type(self), [self.pk] if self.pk else []) as text_ids:
            super().save(**kwargs)
            text_ids.append(self.pk)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with _track_write(type(self), [self.pk]):
            return super().delete(*args, **kwargs)
