"""Compares a parser with the GUM treebank: sentences, tags, lemmas and attachment.

    python -m benchmarks.gum DATA

The annotation is read through Levelshelf's Stanza adapter, so this needs the `[stanza]` extra,
though none of its models.
"""

import json
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from stanza.models.constituency.tree_reader import read_trees
from stanza.utils.conll import CoNLL

from benchmarks.arguments import parse_arguments
from scoring.engine.core.document import ROOT, WORD_PATTERN, Document, Token
from scoring.engine.core.segmentation import PUNCTUATION_REPLACEMENTS
from scoring.engine.languages.english.parsers.stanza_parser import to_sentence
from scoring.engine.parser_loading import load_parser

type Record = dict[str, Any]


def read_gold_documents(data_directory: Path) -> list[tuple[Record, Document]]:
    """Return each GUM record with a `Document` built from its gold annotation.

    The records have no named entity annotation, so no token has an entity.
    """
    with (data_directory / "english" / "gum.jsonl").open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return [(record, _build_gold_document(record)) for record in records]


def _build_gold_document(record: Record) -> Document:
    conllu = "\n\n".join(sentence["conllu"] for sentence in record["sentences"])
    # Normalise punctuation, as the pipeline does before parsing.
    parsed = CoNLL.conll2doc(
        input_str=conllu.translate(str.maketrans(PUNCTUATION_REPLACEMENTS))
    ).sentences
    for sentence, annotation in zip(parsed, record["sentences"], strict=True):
        (sentence.constituency,) = read_trees(annotation["tree"])
    return Document(tuple(sentence for sentence in map(to_sentence, parsed) if sentence.words))


def _flatten_document(document: Document) -> tuple[list[Token], set[int]]:
    """Return all tokens, with document-level head indices, and each sentence's last word index."""
    tokens: list[Token] = []
    ends = set()
    for sentence in document.sentences:
        start = len(tokens)
        tokens += (
            token if token.head == ROOT else token._replace(head=start + token.head)
            for token in sentence.tokens
        )
        ends.add(
            max(
                index
                for index in range(start, len(tokens))
                if WORD_PATTERN.search(tokens[index].text)
            )
        )
    return tokens, ends


def _align_tokens(predicted: list[Token], gold: list[Token]) -> dict[int, int]:
    """Map indices in `predicted` to indices in `gold`, where the tokenisations agree."""
    matcher = SequenceMatcher(
        None, [token.text for token in predicted], [token.text for token in gold], autojunk=False
    )
    return {
        start + offset: gold_start + offset
        for start, gold_start, size in matcher.get_matching_blocks()
        for offset in range(size)
    }


def _compare_tokens(predicted: Token, gold: Token, gold_indices: dict[int, int]) -> dict[str, bool]:
    """Return whether the tokens agree, by attribute. `gold_indices` is from `_align_tokens`."""
    same_head = gold.head == (ROOT if predicted.head == ROOT else gold_indices.get(predicted.head))
    same_relation = gold.relation.partition(":")[0] == predicted.relation.partition(":")[0]
    return {
        "same token": True,
        "part of speech": gold.pos == predicted.pos,
        "Penn tag": gold.tag == predicted.tag,
        "lemma": gold.lemma == predicted.lemma,
        "head": same_head,
        "head and relation": same_head and same_relation,
    }


def main() -> None:
    options = parse_arguments(__doc__)
    records, gold_documents = zip(*read_gold_documents(options.data_directory), strict=True)
    parser = load_parser(options.parser, options.models_directory)
    parsed = parser.parse_texts([record["text"] for record in records])

    counts: Counter[str] = Counter()
    agreement_counts: Counter[str] = Counter()
    for gold, predicted in zip(gold_documents, parsed, strict=True):
        gold_tokens, gold_ends = _flatten_document(gold)
        tokens, ends = _flatten_document(predicted)
        gold_indices = _align_tokens(tokens, gold_tokens)
        counts.update(
            gold_words=len(gold.words),
            words=len(predicted.words),
            gold_ends=len(gold_ends),
            ends=len(ends),
            matching_ends=sum(gold_indices.get(end) in gold_ends for end in ends),
            gold_tokens=sum(token.pos != "PUNCT" for token in gold_tokens),
        )
        for index, gold_index in gold_indices.items():
            if gold_tokens[gold_index].pos != "PUNCT":
                agreement_counts.update(
                    _compare_tokens(tokens[index], gold_tokens[gold_index], gold_indices)
                )

    print(f"| {len(records)} documents | {options.parser} |\n| --- | --- |")
    print(f"| words (GUM: {counts['gold_words']:,}) | {counts['words']:,} |")
    print(f"| sentences (GUM: {counts['gold_ends']:,}) | {counts['ends']:,} |")
    print(f"| sentence ends that are correct | {counts['matching_ends'] / counts['ends']:.1%} |")
    print(f"| GUM's sentence ends found | {counts['matching_ends'] / counts['gold_ends']:.1%} |")
    for name, count in agreement_counts.items():
        print(f"| {name} | {count / counts['gold_tokens']:.1%} |")


if __name__ == "__main__":
    main()
