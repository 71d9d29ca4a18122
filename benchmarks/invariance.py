"""Measures the model's sensitivity to length and typography. `benchmarks.pretrained` runs it."""

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence

from annotation.ingestion.text.normalization import normalize_text
from scoring.engine.analyser import Analyser
from scoring.engine.core.document import Document
from scoring.engine.core.features import FloatArray
from scoring.engine.ml.model import Model

MIN_WORD_COUNT_PER_HALF = 25
TRANSFORMS: dict[str, Callable[[str], str]] = {
    "doubled": lambda text: f"{text}\n\n{text}",
    "straight quotes": lambda text: text.translate(str.maketrans("‘’“”", "''\"\"")),
    "single quotes": lambda text: text.translate(str.maketrans('“”"', "‘’'")),
    "hyphens for dashes": lambda text: re.sub(r" ?(?:[–—]|--) ?", " - ", text),
    "wrapped": lambda text: "\n\n".join(textwrap.fill(line, 72) for line in text.splitlines()),
}


def print_invariance(texts: Sequence[str], analyser: Analyser, model: Model) -> None:
    """Print how much difficulty changes under each of `TRANSFORMS`, and when a text is halved."""

    def parse_texts(raw_texts: Iterable[str]) -> list[Document]:
        return list(
            analyser.parser.parse_texts(
                [normalize_text(text) for text in raw_texts], include_entities=False
            )
        )

    def predict_difficulties(documents: Iterable[Document]) -> FloatArray:
        return model.predict_difficulties(analyser.measure_documents(list(documents)))

    documents = parse_texts(texts)
    baseline_difficulties = predict_difficulties(documents)
    for name, transform in TRANSFORMS.items():
        differences = abs(
            predict_difficulties(parse_texts(map(transform, texts))) - baseline_difficulties
        )
        print(f"  {name}: mean {differences.mean():.3f}, maximum {differences.max():.3f}")

    pairs = [
        pair
        for pair in map(_split_in_half, documents)
        if min(len(half.words) for half in pair) >= MIN_WORD_COUNT_PER_HALF
    ]
    first_difficulties = predict_difficulties(first for first, _ in pairs)
    second_difficulties = predict_difficulties(second for _, second in pairs)
    whole_difficulties = predict_difficulties(
        Document(first.sentences + second.sentences) for first, second in pairs
    )
    differences = (first_difficulties + second_difficulties) / 2 - whole_difficulties
    print(
        f"  halves: mean difference {differences.mean():+.3f}, "
        f"mean absolute difference {abs(differences).mean():.3f}"
    )


def _split_in_half(document: Document) -> tuple[Document, Document]:
    middle = len(document.sentences) // 2
    return Document(document.sentences[:middle]), Document(document.sentences[middle:])
