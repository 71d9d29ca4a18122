"""Factories for Russian test data. Texts and labels are model-written, and measure no accuracy."""

from random import Random

from annotation.ingestion.records import Record
from annotation.ratings.labels import Label
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.library.add_texts import add_records
from tests.scoring.engine.languages.russian.helpers import EASY_TEXT, HARD_TEXT


def shuffle_words(text, seed):
    """Shuffle the words of each sentence, so that texts are not grouped as near-duplicates."""
    rng = Random(seed)
    sentences = [sentence.lower().split() for sentence in text.split(".")[:-1]]
    return " ".join(
        " ".join(rng.sample(words, len(words))).capitalize() + "." for words in sentences
    )


def make_russian_rows(values=(2, 6, 10), count=21):
    """Return `count` rows that cycle over easy, mixed and hard texts, and over two collections.

    `values` holds the ratings of the easy, mixed and hard texts.
    """
    texts = (EASY_TEXT, f"{EASY_TEXT} {HARD_TEXT}", HARD_TEXT)
    return [
        {
            "text": shuffle_words(f"{texts[number % 3]} Это новая часть.", seed=number),
            "value": values[number % 3],
            "collection": ("first", "second")[number % 2],
        }
        for number in range(count)
    ]


def add_russian_texts(scale, values=(2, 6, 10)):
    """Store, rate on `scale` and analyse the texts of `make_russian_rows`. Return their ids."""
    rows = make_russian_rows(values)
    result = add_records(
        [Record(row["text"], collection=row["collection"]) for row in rows],
        [Label("head", scale, row["value"], is_blind=True) for row in rows],
    )
    analyse_unfinished_texts()
    return result.text_ids
