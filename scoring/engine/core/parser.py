"""The parser interface, and the batching that all parsers share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import chain, islice
from pathlib import Path
from typing import ClassVar, NamedTuple

from scoring.engine.core.batches import iter_batches
from scoring.engine.core.document import Document, Sentence
from scoring.engine.core.segmentation import SentenceBlock, split_blocks


class Parser(ABC):
    """Converts texts to Documents. Subclasses wrap one parsing library."""

    batch_character_count: ClassVar[int]  # the target size of a batch for `parse_blocks`

    @abstractmethod
    def __init__(self, models_directory: Path) -> None:
        """Load the models installed in `models_directory`, without network access."""

    @abstractmethod
    def parse_blocks(self, blocks: Sequence[SentenceBlock]) -> Iterator[list[Sentence]]:
        """Yield the parsed sentences of each block of one batch, in order."""

    def mark_entities(self, blocks: Iterator[list[Sentence]]) -> Iterator[list[Sentence]]:
        """Set `Token.entity` for one batch. Override this if it is a separate pipeline stage."""
        return blocks

    def split_text(self, text: str) -> list[SentenceBlock]:
        return split_blocks(text)

    def parse_texts(
        self, texts: Sequence[str], *, include_entities: bool = True
    ) -> Iterator[Document]:
        """Yield a Document for each text. A line break always ends a sentence.

        With `include_entities=False`, parsing is faster and `Token.entity` may be empty.
        """
        blocks_by_text = [self.split_text(text) for text in texts]
        all_blocks = chain.from_iterable(blocks_by_text)
        batches = iter_batches(
            all_blocks, self.batch_character_count, lambda block: sum(map(len, block))
        )
        parsed_batches = map(self.parse_blocks, batches)
        if include_entities:
            parsed_batches = map(self.mark_entities, parsed_batches)
        parsed_blocks = chain.from_iterable(parsed_batches)
        for blocks in blocks_by_text:
            yield Document(tuple(chain.from_iterable(islice(parsed_blocks, len(blocks)))))


class ParserBackend(NamedTuple):
    """Installs and loads one parser. Each function takes the models directory."""

    install: Callable[[Path], None]  # imports no large library if the models are intact
    load: Callable[[Path], Parser]
    # Locates the models if they are not pinned, so that their checksums can identify them.
    get_unpinned_directory: Callable[[Path], Path] | None = None


def group_by_block(
    sentences: Iterable[Sentence], blocks: Iterable[Sized]
) -> Iterator[list[Sentence]]:
    """Split a batch's flat `sentences` into one list per block in `blocks`."""
    sentence_iterator = iter(sentences)
    return (list(islice(sentence_iterator, len(block))) for block in blocks)
