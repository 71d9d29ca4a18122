"""The description of a decision that an upload item waits for."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Review:
    """A decision for the user, with what its page needs."""

    url_name: str  # of the page; its only argument is the item's id
    prompt: str  # the label of the link to the page
    data: Mapping[str, object]  # JSON
    attachments: Mapping[str, bytes] = field(default_factory=dict)
