"""The features of Russian. Each key but "words" and "sentences" starts with "ru_"."""
