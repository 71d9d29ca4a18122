"""The English learner's lexicon: levels, definitions, substitutes and inflections."""
