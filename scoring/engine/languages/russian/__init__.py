"""Russian: parsers, features, patterns and the study from the Russian readability paper."""
