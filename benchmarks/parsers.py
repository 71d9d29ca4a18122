"""Measures how much a text's difficulty changes when another parser annotates it.

    python -m benchmarks.parsers DATA

GUM's gold annotation substitutes for Stanza's. This needs the `[stanza]` extra, but no Stanza
models.
"""

from benchmarks.arguments import parse_arguments
from benchmarks.gum import read_gold_documents
from scoring.engine.analyser import Analyser
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.parser_loading import load_parser
from scoring.engine.pretrained import load_pretrained_model


def main() -> None:
    options = parse_arguments(__doc__)
    records, gold_documents = zip(*read_gold_documents(options.data_directory), strict=True)
    parser = load_parser(options.parser, options.models_directory)
    analyser = Analyser(LANGUAGE, parser, WordRanks(), load_encoder(options.models_directory))
    measurements = list(analyser.analyse_texts([record["text"] for record in records]))

    any_parser_model = load_pretrained_model("en", "stanza").model
    parser_specific_model = load_pretrained_model("en", options.parser).model
    gold_difficulties = any_parser_model.predict_difficulties(
        analyser.measure_documents(gold_documents)
    )
    print(f"{len(records)} documents, in CEFR levels, against the any-parser model on GUM:\n")
    print("| levels from | mean absolute difference | largest |\n| --- | --- | --- |")
    for name, model in (
        ("the any-parser model", any_parser_model),
        ("the parser-specific model", parser_specific_model),
    ):
        differences = abs(model.predict_difficulties(measurements) - gold_difficulties)
        print(f"| {options.parser}, {name} | {differences.mean():.3f} | {differences.max():.3f} |")


if __name__ == "__main__":
    main()
