"""Finds easier and harder texts on the same topic as a given text."""

from typing import NamedTuple

from annotation.models import Text, User
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.scales import Scale
from scoring.inference.effective_level import EFFECTIVE_DIFFICULTY, get_assigned_levels
from scoring.search import vector_index
from scoring.search.results import SearchResult, load_search_results

MAX_NEIGHBOUR_COUNT = 500
# Above `query.MIN_TOPIC_SIMILARITY`: two full texts are more similar than a text and a short query.
MIN_SIMILARITY = 0.35
DISPLAY_LIMIT = 3


class SimilarTexts(NamedTuple):
    easier: list[SearchResult]
    harder: list[SearchResult]


def find_similar_texts(text: Text, user: User, scale: Scale) -> SimilarTexts | None:
    """Return the most similar texts visible to `user` at lower and at higher levels of `scale`.

    Texts whose levels are hidden from `user` are omitted. Returns None if `text` has no topic
    embedding or no level, or if its level is hidden, because the two lists would imply it.
    """
    vector = vector_index.load_topic_vector(text)
    assigned_levels = get_assigned_levels(text, scale)
    hidden_ids = find_hidden_text_ids(user.rater_id)
    if vector is None or not assigned_levels or text.pk in hidden_ids:
        return None
    nearest_ids = vector_index.TOPIC_INDEX.find_nearest_ids(
        vector, MIN_SIMILARITY, MAX_NEIGHBOUR_COUNT
    )
    visible_texts = Text.objects.visible_to(user).filter(
        partition=text.partition, pk__in=nearest_ids
    )
    difficulties = dict(visible_texts.values_list("pk", EFFECTIVE_DIFFICULTY))
    level_offsets = {
        text_id: scale.get_level(difficulties[text_id]).number - assigned_levels[0].level.number
        for text_id in nearest_ids
        if difficulties.get(text_id) is not None and text_id not in hidden_ids
    }
    easier_ids = [text_id for text_id, offset in level_offsets.items() if offset < 0]
    harder_ids = [text_id for text_id, offset in level_offsets.items() if offset > 0]
    return SimilarTexts(
        easier=load_search_results(user, easier_ids[:DISPLAY_LIMIT], scale),
        harder=load_search_results(user, harder_ids[:DISPLAY_LIMIT], scale),
    )
