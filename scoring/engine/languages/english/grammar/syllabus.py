"""The English patterns that are highlighted in a text, with their CEFR values.

The values are derived from the CEFR-J Grammar Profile (Tono Laboratory, Tokyo University of Foreign
Studies). `python -m benchmarks.grammar_levels` recomputes and checks them.
"""

from scoring.engine.core.patterns import Pattern

# Stored results depend on the keys and their order, so only append new patterns.
PATTERNS = (
    Pattern("there-is", "There is / there are", "There are two parks in our town.", 1.0),
    Pattern("present-continuous", "Present continuous", "She is reading a book.", 1.0),
    Pattern("past-simple", "Past simple", "We walked home.", 1.0),
    Pattern("comparative", "Comparatives", "Trains are faster than buses.", 1.6),
    Pattern("superlative", "Superlatives", "It is the oldest house in town.", 1.7),
    Pattern("going-to", "Future with going to", "They are going to sell the car.", 1.8),
    Pattern("will", "Future with will", "I will call you tomorrow.", 1.6),
    Pattern("modal", "Modal verbs", "You should see a doctor.", 2.1),
    Pattern("have-to", "Have to", "We have to wear a uniform.", 2.0),
    Pattern("verb-infinitive", "Verb + to-infinitive", "He decided to stay.", 1.6),
    Pattern("verb-ing", "Verb + -ing", "She enjoys playing chess.", 1.8),
    Pattern("past-continuous", "Past continuous", "They were waiting for the bus.", 2.0),
    Pattern("present-perfect", "Present perfect", "I have lost my keys.", 1.8),
    Pattern("zero-conditional", "Zero conditional", "If you heat ice, it melts.", 2.0),
    Pattern("first-conditional", "First conditional", "If it rains, we will stay at home.", 2.0),
    Pattern("used-to", "Used to", "I used to live in Leeds.", 2.8),
    Pattern("passive", "Passive", "The bridge was built in 1890.", 3.2),
    Pattern("defining-relative", "Defining relative clauses", "I know a man who keeps bees.", 2.7),
    Pattern("second-conditional", "Second conditional", "If I had a car, I would drive.", 3.0),
    Pattern("question-tag", "Question tags", "You like tea, don't you?", 2.5),
    Pattern("past-perfect", "Past perfect", "The train had already left.", 3.0),
    Pattern("reported-speech", "Reported speech", "She said that she was tired.", 2.6),
    Pattern(
        "perfect-continuous", "Present and past perfect continuous", "It has been raining.", 3.6
    ),
    Pattern(
        "non-defining-relative",
        "Non-defining relative clauses",
        "My aunt, who lives in Rome, is a nurse.",
        3.3,
    ),
    Pattern("future-continuous", "Future continuous", "At noon we will be flying to Oslo.", 3.2),
    Pattern("future-perfect", "Future perfect", "By June I will have finished the course.", 4.0),
    Pattern(
        "third-conditional",
        "Third and mixed conditionals",
        "If I had known, I would have come.",
        4.0,
    ),
    Pattern("past-modal", "Past modals", "You should have told me.", 3.8),
    Pattern("wish", "Wish / if only", "I wish I had more time.", 4.1),
    Pattern("causative", "Have / get something done", "We had the roof repaired.", 3.8),
    Pattern("phrasal-verb", "Phrasal verbs", "Never give up.", is_grammar=False),
    Pattern("idiom", "Idioms", "A joke can break the ice.", is_grammar=False),
    Pattern("inversion", "Inversion", "Never have I seen such a mess.", 4.9),
    Pattern("cleft", "Cleft sentences", "It was John who broke the window.", 4.0),
    Pattern("participle-clause", "Participle clauses", "Walking home, she saw a fox.", 3.9),
    Pattern("fixed-expression", "Fixed expressions", "We went in spite of it.", is_grammar=False),
    Pattern("compound-noun", "Compound nouns", "She is a civil servant.", is_grammar=False),
)
GRAMMAR_PATTERNS = tuple(pattern for pattern in PATTERNS if pattern.is_grammar)
PHRASE_PATTERNS = tuple(pattern for pattern in PATTERNS if not pattern.is_grammar)
