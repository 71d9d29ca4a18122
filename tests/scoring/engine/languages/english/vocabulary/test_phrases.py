"""Tests for phrase matching."""

import pytest

from scoring.engine.languages.english.grammar.syllabus import PHRASE_PATTERNS


@pytest.fixture(scope="session")
def list_phrases(find_items):
    """Return a function that lists (words, headword) for the phrases in `text`."""
    return lambda text: [
        (words, item.headword) for words, item in find_items(text) if item.pattern_key
    ]


@pytest.mark.parametrize(
    ("text", "expected_words", "expected_headword"),
    [
        ("She gave up last year.", "gave up", "give up"),
        ("She gave up her job.", "gave up", "give something up"),
        ("He turned the offer down.", "turned down", "turn something down"),
        ("The offer was turned down.", "turned down", "turn something down"),
        ("That is the offer she turned down.", "turned down", "turn something down"),
        ("She put all her old school books away.", "put away", "put something away"),
        ("She put on her coat.", "put on", "put something on"),
        ("Turn on the light.", "Turn on", "turn something on"),
        ("They carried on working.", "carried on", "carry on"),
        ("It turned out that he was right.", "turned out", "turn out"),
        ("We thanked the people who turned up.", "turned up", "turn up"),
        ("Who looks after the baby?", "looks after", "look after something"),
        ("The baby was well looked after.", "looked after", "look after something"),
        ("What are you looking for?", "looking for", "look for something"),
        ("They named her after a queen.", "named after", "name something after"),
        ("We ended up in a ditch.", "ended up", "end up"),
        ("The truth dawned on me.", "dawned on", "dawn on something"),
        ("The deal fell through.", "fell through", "fall through"),
        ("Come on, we are late!", "Come on", "come on"),
    ],
)
def test_phrasal_verb_matches_each_object_position(
    list_phrases, text, expected_words, expected_headword
):
    assert list_phrases(text) == [(expected_words, expected_headword)]


@pytest.mark.parametrize(
    ("text", "expected_words", "expected_headword"),
    [
        ("She has made up her mind.", "made up her mind", "make up one's mind"),
        ("Make your mind up!", "Make your mind up", "make up one's mind"),
        ("I was pulling my brother's leg.", "pulling 's leg", "pull someone's leg"),
        ("We take clean water for granted.", "take for granted", "take something for granted"),
        ("He pulled himself together.", "pulled himself together", "pull oneself together"),
        ("Sleep plays an important role.", "plays an role", "play a role"),
        ("It is a state-of-the-art lab.", "state - of - the - art", "state of the art"),
        ("They sell out-of-date maps.", "out - of - date", "out of date"),
        ("The map is out of date.", "out of date", "out of date"),
        ("They won with flying colors.", "with flying colors", "with flying colours"),
        ("He works day in, day out.", "day in , day out", "day in, day out"),
        ("It was built in the Middle Ages.", "Middle Ages", "Middle Ages"),
        ("Two civil servants spoke.", "civil servants", "civil servant"),
        ("The report casts doubt on it.", "casts doubt on", "cast doubt on"),
        ("You will get used to the noise.", "get used to", "get used to"),
        ("She is used to working late.", "used to", "used to"),
        ("The test was a piece of cake.", "a piece of cake", "a piece of cake"),
        ("I'd rather stay.", "'d rather", "would rather"),
        (
            "As far as I'm concerned, it is fine.",
            "As far as 'm concerned",
            "as far as someone is concerned",
        ),
    ],
)
def test_phrase_matches_inflections_variants_and_slots(
    list_phrases, text, expected_words, expected_headword
):
    assert list_phrases(text) == [(expected_words, expected_headword)]


@pytest.mark.parametrize(
    ("text", "expected_headword"),
    [
        ("We will not take it lying down.", "take something lying down"),
        ("They took on board our advice.", "take something on board"),
        ("Experts put this down to stress.", "put something down to"),
        ("Let's get down to business.", "get down to something"),
        ("I can't put up with the noise.", "put up with something"),
        ("I would quickly get out of shape.", "out of shape"),
        ("She took part in the race.", "take part in"),
    ],
)
def test_longest_phrase_takes_precedence(list_phrases, text, expected_headword):
    assert [headword for _, headword in list_phrases(text)] == [expected_headword]


@pytest.mark.parametrize(
    "text",
    [
        "Go straight on at the lights.",
        "She looked out at the sea.",
        "He opened the window and looked out.",
        "They scrambled down the bank.",
        "She put the cup on the table.",
        "They live in a built-up area.",
        "The film was made for children.",
        "She called on Monday.",
        "They went to see a film.",
        "He took a step back.",
        "Drumlines, used to catch sharks, are cruel.",
        "Rope is used to secure the boat.",
        "He spilled the bean.",
        "Prices fell at all levels.",
        "It was a good morning.",
        "She writes in a way that children like.",
    ],
)
def test_parse_excludes_accidental_word_sequence(list_phrases, text):
    assert list_phrases(text) == []


@pytest.mark.parametrize(
    ("phrasal_text", "literal_text"),
    [
        ("It is kind of cold.", "This kind of rock is hard."),
        ("Add a little salt.", "I saw a little boy."),
        ("Police looked into the matter.", "She looked into the room."),
        ("They live on a small pension.", "They live on an island."),
        ("The years went by.", "The cars went by."),
        ("I feel like going home.", "I feel like a fool."),
        ("It was a piece of cake.", "She cut a piece of cake."),
    ],
)
def test_constraint_excludes_literal_use(list_phrases, phrasal_text, literal_text):
    assert len(list_phrases(phrasal_text)) == 1
    assert list_phrases(literal_text) == []


def test_transparent_preposition_does_not_hide_its_verb(find_items):
    assert "succumb" in [item.headword for _, item in find_items("He succumbed to the disease.")]


@pytest.mark.parametrize(
    ("text", "expected_key", "expected_inflection"),
    [
        ("She gave up.", "phrasal-verb", "VBD"),
        ("Her joke broke the ice.", "idiom", "VBD"),
        ("We went in spite of it.", "fixed-expression", ""),
        ("They are civil servants.", "compound-noun", "NNS"),
    ],
)
def test_phrase_has_kind_and_inflection(find_items, text, expected_key, expected_inflection):
    assert [
        (item.pattern_key, item.inflection) for _, item in find_items(text) if item.pattern_key
    ] == [(expected_key, expected_inflection)]


@pytest.mark.parametrize("pattern", PHRASE_PATTERNS, ids=lambda pattern: pattern.key)
def test_phrase_pattern_matches_its_example_once(find_items, pattern):
    keys = [item.pattern_key for _, item in find_items(pattern.example)]
    assert keys.count(pattern.key) == 1
