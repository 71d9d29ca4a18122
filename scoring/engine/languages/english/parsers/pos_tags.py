"""Derives Universal Dependencies parts of speech and irregular lemmas from Penn Treebank tags.

spaCy's attribute ruler does the same but is several times slower. It also uses ClearNLP labels, so
it tags "when" as a conjunction and every "be" as an auxiliary.
"""

from collections.abc import Iterator, Sequence

TAGS_BY_POS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "EX PRP PRP$ WP WP$",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
POS_BY_TAG = {tag: pos for pos, tags in TAGS_BY_POS.items() for tag in tags.split()}
INFLECTED_TAGS = frozenset({"NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"})
POS_BY_WORD = {"not": "PART", "n't": "PART", "%": "SYM"} | {
    prefix + suffix: "PRON"
    for prefix in ("any", "every", "no", "some")
    for suffix in ("body", "one", "thing")
}
IRREGULAR_LEMMAS = {
    "n't": "not",
    "'ll": "will",
    "'ve": "have",
    "'em": "they",
    "an": "a",
    "me": "i",
    "him": "he",
    "them": "they",
    "these": "this",
    "those": "that",
} | dict.fromkeys(("'m", "'re", "is", "are", "was", "were", "been"), "be")
IRREGULAR_LEMMAS_BY_TAG = {
    ("'s", "VBZ"): "be",
    ("'s", "PRP"): "we",
    ("'d", "MD"): "would",
    ("'d", "VBD"): "have",
    ("ai", "VBP"): "be",
    ("ai", "VBZ"): "be",
    ("am", "VBP"): "be",
    ("ca", "MD"): "can",
    ("sha", "MD"): "shall",
    ("wo", "MD"): "will",
    ("gon", "VBG"): "go",
    ("na", "TO"): "to",
    ("ta", "TO"): "to",
    ("has", "VBZ"): "have",
    ("data", "NNS"): "data",
    ("leaves", "NNS"): "leaf",
    ("better", "JJR"): "good",
    ("best", "JJS"): "good",
    ("her", "PRP"): "she",
    ("us", "PRP"): "we",
}


def get_universal_pos(word: str, tag: str, relation: str) -> str:
    """Return the universal part of speech for a lower-cased `word`, its `tag` and `relation`."""
    pos = POS_BY_WORD.get(word) or POS_BY_TAG.get(tag, "X")
    if pos == "VERB" and relation in ("aux", "aux:pass", "cop"):
        return "AUX"
    if pos == "ADP" and relation == "mark":
        return "SCONJ"
    if pos == "DET" and not relation.startswith(("det", "cc", "advmod")):
        return "PRON"
    return pos


def get_lemma_override(text: str, tag: str) -> str | None:
    """Return the lemma that all parsers must use for `text` with `tag`, or None.

    Overrides cover proper nouns, contractions and function words.
    """
    if tag.startswith("NNP"):
        return text
    word = text.lower()
    return IRREGULAR_LEMMAS_BY_TAG.get((word, tag)) or IRREGULAR_LEMMAS.get(word)


def find_have_contractions(
    words: Sequence[str], tags: Sequence[str], relations: Sequence[str]
) -> Iterator[int]:
    """Yield the index of each "'s" or "'d" that is a form of "have".

    This matches "he's gone" and "he'd gone", but not "he's going", "it's made" or "he'd go".
    """
    for index, word in enumerate(words):
        if word in ("'s", "'d") and relations[index].startswith("aux"):
            verb_index = next(
                (
                    candidate
                    for candidate in range(index + 1, len(tags))
                    if tags[candidate].startswith("VB")
                ),
                index,
            )
            if words[verb_index] == "been" or (
                relations[index] == "aux" and tags[verb_index] == "VBN"
            ):
                yield index
