"""Groups items into batches by their total size."""

from collections.abc import Callable, Iterable, Iterator


def iter_batches[Item](
    items: Iterable[Item], target_size: int, get_size: Callable[[Item], int] = lambda item: 1
) -> Iterator[list[Item]]:
    """Yield batches of `items`, ending each when the sum of `get_size` reaches `target_size`."""
    batch: list[Item] = []
    batch_size = 0
    for item in items:
        batch.append(item)
        batch_size += get_size(item)
        if batch_size >= target_size:
            yield batch
            batch, batch_size = [], 0
    if batch:
        yield batch
