"""The English parsers (spaCy and Stanza), their installers and their output converters."""
