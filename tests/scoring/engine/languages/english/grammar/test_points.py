"""Positive and negative cases for each grammar pattern."""

import pytest

from scoring.engine.languages.english.grammar import GRAMMAR_PATTERNS, PATTERNS

# Maps each pattern key to {sentence: expected matched words, or None if it must not match}.
CASES = {
    "there-is": {
        "There has been a fire.": "There has been",
        "Is there a bank near here?": "Is there",
        "My coat is over there.": None,
    },
    "present-continuous": {
        "They aren't listening to me.": "are listening",
        "The film is interesting.": None,
        "She is going to buy a car.": None,
    },
    "past-simple": {
        "Did you see the match?": "Did see",
        "The soup was cold.": "was",
        "She has walked home.": None,
        "He used to smoke.": None,
        "She put the box on the table.": "put",
        "Experts put this down to stress.": None,
    },
    "comparative": {
        "This chair is more comfortable than that one.": "more comfortable than",
        "Some ships are quieter than others.": "quieter than",
        "We need more chairs.": None,
        "He no longer works here.": None,
        "No sooner had I sat down than the phone rang.": None,
        "You can get more done in the morning.": None,
    },
    "superlative": {
        "It was the most beautiful garden.": "most beautiful",
        "Most people like music.": None,
        "It takes at least an hour.": None,
    },
    "going-to": {
        "She is going to be a doctor.": "is going to be",
        "She is going to the station.": None,
    },
    "will": {
        "They won't come.": "wo come",
        "He left the house to her in his will.": None,
    },
    "modal": {
        "You must not touch it.": "must touch",
        "She opened a can of beans in May.": None,
        "You must have dropped it.": None,
        "I'd had it for years.": None,
        "You'd better go home.": None,
    },
    "have-to": {
        "You don't have to pay.": "do have to pay",
        "You've got to see it.": "'ve got to see",
        "I have a letter to write.": None,
    },
    "verb-infinitive": {
        "They agreed not to tell anyone.": "agreed to tell",
        "She went out to buy milk.": None,
        "They agreed to the plan.": None,
    },
    "verb-ing": {
        "He avoids driving at night.": "avoids driving",
        "She likes interesting books.": None,
    },
    "past-continuous": {
        "What were you doing?": "were doing",
        "The news was surprising.": None,
        "Two of the children were missing from the class.": None,
        "She was missing her family.": "was missing",
    },
    "present-perfect": {
        "Have you ever seen a whale?": "Have seen",
        "She's been ill.": "'s been",
        "I have got two brothers.": None,
        "She has a broken arm.": None,
    },
    "zero-conditional": {
        "Plants die if they don't get water.": "die if do get",
        "I wonder if she likes tea.": None,
        "If it rains, we will stay at home.": None,
    },
    "first-conditional": {
        "You will fail unless you work.": "will fail unless work",
        "I will ask if she is free.": None,
        "If it rained, we would stay at home.": None,
    },
    "used-to": {
        "Did you use to play tennis?": "Did use to play",
        "This knife is used to cut bread.": None,
        "It was no use to beg.": None,
        "I am used to getting up early.": None,
        "She is a woman I used to know.": "used to know",
        "Drumlines, used to catch sharks, are controversial.": None,
        "This is the knife she used to cut the bread.": None,
    },
    "passive": {
        "The road is being repaired.": "is being repaired",
        "It must be sent today.": "must be sent",
        "I am tired.": None,
        "I got fired last month.": "got fired",
        "We are getting rid of the car.": None,
        "It is hard to get started.": None,
        "She has written a book.": None,
    },
    "defining-relative": {
        "The book I bought is long.": "I bought",
        "This is the town where she grew up.": "where grew",
        "My father, who is sixty, still runs.": None,
        "I know that he keeps bees.": None,
    },
    "second-conditional": {
        "If I were you, I would leave.": "If were would leave",
        "He asked if I would come.": None,
        "If I had known, I would have come.": None,
    },
    "question-tag": {
        "She can't swim, can she?": "can she",
        "It's cold, isn't it?": "is n't it",
        "Tom, is it cold?": None,
    },
    "past-perfect": {
        "She'd never seen snow.": "'d seen",
        "I'd had it for years.": "'d had",
        "She'd like some tea.": None,
        "They had a red car.": None,
    },
    "reported-speech": {
        "He asked whether we were ready.": "asked whether were",
        "She told me to wait.": "told to wait",
        'She said, "I am tired."': None,
        "I promise I will come.": None,
    },
    "perfect-continuous": {
        "He had already been waiting for an hour.": "had been waiting",
        "The week has been interesting.": None,
    },
    "non-defining-relative": {
        "We visited York, which is very old.": "which is",
        "The woman who called is my aunt.": None,
    },
    "future-continuous": {
        "I'll be working all night.": "'ll be working",
        "The trip will be exciting.": None,
    },
    "future-perfect": {
        "They won't have arrived yet.": "wo have arrived",
        "We will have lunch at one.": None,
    },
    "third-conditional": {
        "Had I known, I would have come.": "Had known would have come",
        "If she had studied, she would be a doctor now.": "If had studied would be",
        "If I had a car, I would drive.": None,
    },
    "past-modal": {
        "He can't have seen us.": "ca have seen",
        "You should have a rest.": None,
    },
    "wish": {
        "If only I knew the answer!": "If only knew",
        "I wish you would listen.": "wish would listen",
        "We wish you a happy birthday.": None,
        "I wish to see the manager.": None,
    },
    "causative": {
        "I had my hair cut.": "had cut",
        "She got her car repaired.": "got repaired",
        "We had repaired the roof.": None,
        "I have no money left.": None,
    },
    "inversion": {
        "Not only is it cheap, but it is also fast.": "Not only is it",
        "Only when he left did we relax.": "Only when he left did we",
        "Under no circumstances should you open it.": "Under no circumstances should you",
        "Had I known, I would have come.": "Had I",
        "Should you need help, call us.": "Should you",
        "So loud was the music that we left.": "So loud was music",
        "Such was the storm that the ferry sank.": "Such was storm",
        "Should you go, or should I?": None,
        '"Come in," said John.': None,
        "Little is known about him.": None,
        "Neither do I.": None,
    },
    "cleft": {
        "It was in Paris that they met.": "It was that",
        "What I need is a holiday.": "What is",
        "All I want is a quiet life.": "All is",
        "It is clear that he left.": None,
        "It is a book that I like.": None,
        "What he said is true.": None,
        "What is the time?": None,
    },
    "participle-clause": {
        "Built in 1890, the bridge is still in use.": "Built",
        "Having finished the work, he left.": "Having finished",
        "She ran out, slamming the door.": "slamming",
        "Swimming is good for you.": None,
        "They cheat by taping up the doors, driving on smooth roads and testing in summer.": None,
        "After leaving school, he joined the army.": None,
        "Prices vary, depending on the season.": None,
    },
}
POSITIVE_CASES = [
    (key, text, words) for key, cases in CASES.items() for text, words in cases.items() if words
]
NEGATIVE_CASES = [
    (key, text) for key, cases in CASES.items() for text, words in cases.items() if not words
]


@pytest.mark.parametrize(("key", "text", "expected_words"), POSITIVE_CASES)
def test_pattern_matches_expected_words(find_matches, key, text, expected_words):
    assert find_matches(key, text) == [(expected_words, "")]


@pytest.mark.parametrize(("key", "text"), NEGATIVE_CASES)
def test_pattern_does_not_match_negative_case(find_matches, key, text):
    assert find_matches(key, text) == []


@pytest.mark.parametrize("pattern", GRAMMAR_PATTERNS, ids=lambda pattern: pattern.key)
def test_pattern_matches_its_example_once(find_matches, pattern):
    assert len(find_matches(pattern.key, pattern.example)) == 1


def test_only_grammar_patterns_have_a_cefr_value():
    for pattern in PATTERNS:
        assert 1 <= pattern.value <= 6 if pattern.is_grammar else pattern.value is None


def test_cases_cover_every_grammar_pattern():
    grammar_keys = {pattern.key for pattern in PATTERNS if pattern.is_grammar}
    assert {key for key, _, _ in POSITIVE_CASES} == grammar_keys
    assert {key for key, _ in NEGATIVE_CASES} == grammar_keys
