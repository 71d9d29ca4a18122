"""The form that configures a text's class report."""

import re

from django import forms
from django.http import QueryDict

from annotation.common.form_fields import LevelField
from annotation.ingestion.limits import MAX_WORD_COUNT
from annotation.models import Text
from annotation.partitions import Partition
from annotation.scales import Level
from scoring.engine.spans import Span
from scoring.inference.effective_level import get_assigned_levels
from scoring.reports.class_report import ClassReport

QUOTE_PATTERN = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class ClassReportForm(forms.Form):
    """The options of a `ClassReport`: class level, passage length, grammar pattern and quote.

    The class level is the first valid one of `query["class"]`, `previous_level_name`, the text's
    own level and the middle of the scale.
    """

    passage = forms.IntegerField(
        label="Easiest passage of",
        required=False,
        min_value=25,
        max_value=MAX_WORD_COUNT,
        widget=forms.NumberInput({"placeholder": "… words"}),
    )
    grammar = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, text: Text, partition: Partition, query: QueryDict, previous_level_name: str = ""
    ) -> None:
        self.text, self.partition = text, partition
        scale = partition.scale
        self.class_level = (
            scale.find_level(query.get("class", ""))
            or scale.find_level(previous_level_name)
            or self._get_default_class_level()
        )
        super().__init__({**query.dict(), "class": self.class_level.name})
        self.fields["class"] = LevelField(scale, label="My class")

    def build_class_report(self) -> ClassReport:
        """Return the report for the valid fields. An invalid field gets its default."""
        self.is_valid()
        return ClassReport(
            self.text,
            self.partition,
            self.class_level,
            pattern_key=self.cleaned_data.get("grammar", ""),
            passage_word_count=self.cleaned_data.get("passage"),
            page_number=self.data.get("page"),
            quote_span=self._parse_quote_span(),
        )

    def _parse_quote_span(self) -> Span | None:
        """Return the offsets in `quote=START-END`, or None unless they are within the body."""
        if match := QUOTE_PATTERN.fullmatch(self.data.get("quote", "")):
            span = Span(*map(int, match.groups()))
            if span.start < span.end <= len(self.text.body):
                return span
        return None

    def _get_default_class_level(self) -> Level:
        scale = self.partition.scale
        assigned_levels = get_assigned_levels(self.text, scale)
        return assigned_levels[0].level if assigned_levels else scale.levels[len(scale.levels) // 2]
