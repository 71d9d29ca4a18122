"""The library's search form, which the API also uses to validate a search."""

from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString

from annotation.common import throttling
from annotation.common.form_fields import LevelField
from annotation.ingestion.text.normalization import normalize_line
from annotation.library.storage import parse_tag_names
from annotation.models import User
from annotation.partitions import Partition
from annotation.scales import Level
from scoring.engine.core.patterns import compute_pattern_mask
from scoring.engine.languages import load_language
from scoring.search.full_text import parse_query
from scoring.search.query import Search

MAX_FILTER_WORD_COUNT = 1_000_000
# The fields in the collapsible section of the form.
FILTER_FIELD_NAMES = ("min_words", "max_words", "tag", "licence", "rated", "mine")


class CachedBlankField(forms.BoundField):
    """Caches a blank field's HTML per `Partition` and field name. Saves 20% of a search's time."""

    form: SearchForm
    _html_cache: ClassVar[dict[tuple[Partition, str], SafeString]] = {}

    def as_field_group(self) -> SafeString:
        if self.data or self.errors:
            return super().as_field_group()
        key = (self.form.partition, self.name)
        if key not in self._html_cache:
            self._html_cache[key] = super().as_field_group()
        return self._html_cache[key]


class SearchForm(forms.Form):
    """The criteria of a search by `user` in `partition`. Every field is optional."""

    bound_field_class = CachedBlankField

    q = forms.CharField(label="Keywords", max_length=200, widget=forms.SearchInput())
    topic = forms.CharField(
        max_length=200, widget=forms.SearchInput({"placeholder": "what it should be about"})
    )
    min_words = forms.IntegerField(
        label="At least (words)", min_value=0, max_value=MAX_FILTER_WORD_COUNT
    )
    max_words = forms.IntegerField(
        label="At most (words)", min_value=1, max_value=MAX_FILTER_WORD_COUNT
    )
    tag = forms.CharField(widget=forms.TextInput({"list": "tags", "autocomplete": "off"}))
    licence = forms.CharField(widget=forms.TextInput({"list": "licences", "autocomplete": "off"}))
    rated = forms.BooleanField(label="Rated by teachers only")
    mine = forms.BooleanField(label="My texts only")

    def __init__(self, user: User, partition: Partition, data: QueryDict) -> None:
        super().__init__(data)
        self.user, self.partition = user, partition
        self.language = load_language(partition.language.code)
        self.fields["level"] = LevelField(partition.scale, blank_label="Any level", label="Level")
        self.fields["to"] = LevelField(
            partition.scale, blank_label="That level only", label="Up to"
        )
        pattern_choices = [(pattern.key, pattern.name) for pattern in self.language.patterns]
        self.fields["grammar"] = forms.ChoiceField(choices=[("", "Any"), *pattern_choices])
        if not self.language.uses_encoder:
            del self.fields["topic"]
        for field in self.fields.values():
            field.required = False

    @property
    def has_filters(self) -> bool:
        return any(self.data.get(name) for name in FILTER_FIELD_NAMES)

    @property
    def has_criteria(self) -> bool:
        return any(self.data.get(name) for name in self.fields)

    def build_search(self) -> Search:
        """Return the search for the fields that are valid. The page shows errors for the rest."""
        self.is_valid()
        data: dict[str, Any] = self.cleaned_data
        if data.get("topic"):
            throttling.TOPIC_SEARCH_RATE_LIMIT.consume(self.user)
        return Search(
            user=self.user,
            partition=self.partition,
            levels=self._get_level_range(data.get("level"), data.get("to")),
            query=parse_query(normalize_line(data.get("q", "")), self.language.code),
            topic=data.get("topic", ""),
            min_word_count=data.get("min_words"),
            max_word_count=data.get("max_words"),
            pattern_mask=compute_pattern_mask(self.language.patterns, [data.get("grammar", "")]),
            tag=min(parse_tag_names(data.get("tag", "")), default=""),
            licence=data.get("licence", ""),
            rated_only=data.get("rated", False),
            own_texts_only=data.get("mine", False),
        )

    def _get_level_range(self, first: Level | None, last: Level | None) -> tuple[Level, ...]:
        """Return the levels from `first` to `last` inclusive, which may be in either order.

        Without `last` the range is `first` alone. Without `first` it starts at the easiest level.
        """
        levels = self.partition.scale.levels
        if last is None:
            return (first,) if first else ()
        low, high = sorted(((first or levels[0]).number, last.number))
        return levels[low - 1 : high]
