"""Distinguishes personal names from other proper nouns, using word lists."""

from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.parsers.dependencies import DependencyNode

MONTHS = make_word_set(
    "january february march april may june july august september october november december"
)
TITLES = make_word_set(
    "mr mrs ms miss dr prof professor sir dame lord lady king queen prince princess emperor "
    "president minister premier senator governor mayor ambassador secretary judge captain "
    "inspector aunt uncle"
)
NON_PERSON_NOUNS = make_word_set(
    "academy act agency airport area army association avenue award bank bay beach bridge building "
    "bureau castle center centre church city club college committee company corporation council "
    "county court day department district empire festival foundation garden group hall hospital "
    "hotel house institute island lake library market museum news ocean office palace park party "
    "press prize province research river road school science sea service society square stadium "
    "state station street tower union university valley war year"
)
NON_PERSON_MODIFIERS = make_word_set(
    "new old north south east west northern southern eastern western central united great "
    "national international global world"
)


def find_words_before_surname(noun: DependencyNode) -> list[DependencyNode]:
    """Return the titles and given names before `noun`, or [] if it is not a person's name.

    For "Dr Maria Lopez" these are "Dr" and "Maria". "New York" and "Hyde Park" have none.
    """
    if noun.word in NON_PERSON_NOUNS or noun.label == "compound" or noun.find_child("det", "poss"):
        return []
    modifiers = [
        child for child in noun.children if child.label == "compound" and child.tag == "NNP"
    ]
    return [] if any(node.word in NON_PERSON_MODIFIERS for node in modifiers) else modifiers


def is_title(node: DependencyNode) -> bool:
    return node.word.removesuffix(".") in TITLES
