"""Groups near-duplicate texts, so that they are never split between training and test sets."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Max

from annotation.ingestion.text.minhash import are_near_duplicates, compute_minhash_keys
from annotation.models import MinHashKey, Text

# The prefix of a near-duplicate group's name. It is stored in `Text.group` and appears in exports.
DUPLICATE_GROUP_PREFIX = "copies-"
# The same for the group of an edited text and its versions.
VERSION_GROUP_PREFIX = "versions-"


def group_near_duplicates(texts: Sequence[Text]) -> None:
    """Assign near-duplicates to one group, and store the MinHash keys of `texts`.

    `texts` are newly shared. They are compared with the library and with each other. An existing
    `group` is never overwritten: `scoring.training.groups` merges such groups for training.
    """
    keys_by_text_id = {text.pk: compute_minhash_keys(text.body) for text in texts}
    new_keys = {key for keys in keys_by_text_id.values() for key in keys}
    stored_keys = MinHashKey.objects.filter(key__in=new_keys)
    latest_text_id_by_key = dict(stored_keys.values_list("key").annotate(Max("text")))
    stored_texts = Text.objects.only("checksum", "group", "body").in_bulk(
        set(latest_text_id_by_key.values())
    )
    texts_by_id = stored_texts | {text.pk: text for text in texts}

    changed_texts: set[Text] = set()
    for text in texts:
        candidate_ids = {
            latest_text_id_by_key.get(key, text.pk) for key in keys_by_text_id[text.pk]
        }
        for candidate_id in sorted(candidate_ids):
            candidate = texts_by_id[candidate_id]
            if candidate is text or (text.group and candidate.group):
                continue
            if are_near_duplicates(text.body, candidate.body):
                group = text.group or candidate.group or _make_group_name(candidate)
                text.group = candidate.group = group
                changed_texts |= {text, candidate}
        latest_text_id_by_key |= dict.fromkeys(keys_by_text_id[text.pk], text.pk)
    Text.objects.bulk_update(changed_texts, ["group"])
    with connection.cursor() as cursor:
        # Raw SQL: each text has several keys, so inserting the keys through the ORM would take
        # longer than inserting the texts.
        cursor.executemany(
            f'INSERT INTO {MinHashKey._meta.db_table} (text_id, "key") VALUES (%s, %s)',
            [(text_id, key) for text_id, keys in keys_by_text_id.items() for key in keys],
        )


def is_generated_group(group: str) -> bool:
    """Return whether `group` was generated for near-duplicates or versions, and not imported."""
    return group.startswith((DUPLICATE_GROUP_PREFIX, VERSION_GROUP_PREFIX))


def _make_group_name(first_text: Text) -> str:
    return DUPLICATE_GROUP_PREFIX + first_text.checksum[:12]
