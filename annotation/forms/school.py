"""Admin forms for school settings, level descriptions and per-text rating settings."""

from typing import Any

from django import forms
from django.db import transaction
from django.utils.text import capfirst

from annotation.common.form_fields import LevelField
from annotation.library.storage import open_for_rating
from annotation.models import School, Text
from annotation.partitions import Partition, SupportedLanguage
from annotation.ratings.consensus import set_moderated_difficulty
from annotation.ratings.level_guides import (
    get_anchored_level,
    get_level_guides,
    set_anchor,
    set_level_description,
)
from annotation.scales import Scale


class SchoolForm(forms.ModelForm[School]):
    """The school's target rating count, and its scale for `language`."""

    class Meta:
        model = School
        fields = ["target_ratings"]
        help_texts = {
            "target_ratings": "With two or more, agreement between teachers can be measured."
        }

    def __init__(self, language: SupportedLanguage, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.language = language
        has_single_axis = len({scale.axis for scale in language.scales}) == 1
        self.fields["scale_key"] = forms.ChoiceField(
            label="Scale",
            choices=[(scale.key, capfirst(scale.name)) for scale in language.scales],
            initial=self.instance.get_scale(language).key,
            help_text="Changing it loses nothing: ratings on either scale count."
            if has_single_axis
            else "For texts added from now on. To move an earlier one, edit its language.",
        )
        self.order_fields(["scale_key"])

    def save(self, commit: bool = True) -> School:
        self.instance.scale_keys[self.language.code] = self.cleaned_data["scale_key"]
        return super().save(commit)


class LevelDescriptionsForm(forms.Form):
    """One description field per level of the scale of `partition`."""

    def __init__(self, partition: Partition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.partition = partition
        self.guides = get_level_guides(partition)
        for guide in self.guides:
            self.fields[self._get_field_name(guide.level.number)] = forms.CharField(
                label=guide.level.name,
                initial=guide.description,
                required=False,
                max_length=1000,
                widget=forms.Textarea({"rows": 2}),
            )

    def _get_field_name(self, level_number: int) -> str:
        return f"{self.partition.scale.key}-{level_number}"

    def save(self) -> None:
        for level in self.partition.scale.levels:
            field_name = self._get_field_name(level.number)
            if field_name in self.data:
                set_level_description(self.partition, level, self.cleaned_data[field_name])


class ModerationForm(forms.Form):
    """The level on `scale` that overrides a text's ratings."""

    def __init__(self, scale: Scale, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scale = scale
        self.fields["level"] = LevelField(scale)

    def save(self, text: Text) -> None:
        set_moderated_difficulty(text, self.scale.to_difficulty(self.cleaned_data["level"].value))


class TextSettingsForm(forms.Form):
    """Whether `text` is open for rating, the level that it anchors, and its moderated level.

    Only the fields that the user changed are saved, so a stale form keeps other users' changes.
    """

    open_for_rating = forms.BooleanField(label="Up for rating", required=False)

    def __init__(self, text: Text, partition: Partition, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.text, self.partition = text, partition
        scale = partition.scale
        anchored_level = get_anchored_level(text, partition)
        moderated_difficulty = text.moderated_difficulty
        self.fields["open_for_rating"].initial = text.open_for_rating
        self.fields["anchor"] = LevelField(
            scale,
            blank_label="No level",
            label="The example of",
            help_text="An example is shown beside every text being rated, and is not rated itself.",
            initial=anchored_level and anchored_level.name,
        )
        self.fields["moderated"] = LevelField(
            scale,
            blank_label="None: use the ratings",
            label="Moderated level",
            help_text="Overrides the teachers’ ratings, which are kept.",
            initial=None
            if moderated_difficulty is None
            else scale.get_level(moderated_difficulty).name,
        )
        # `changed_data` compares with the rendered values if they were posted, else stored ones.
        has_rendered_values = self.add_initial_prefix("open_for_rating") in self.data
        for field in self.fields.values():
            field.show_hidden_initial = has_rendered_values or not self.is_bound

    @transaction.atomic
    def save(self) -> None:
        data = self.cleaned_data
        if "anchor" in self.changed_data:
            previous_anchor_ids = set_anchor(self.text, self.partition, data["anchor"])
            open_for_rating(Text.objects.filter(pk__in=previous_anchor_ids))
        if "open_for_rating" in self.changed_data:
            texts = Text.objects.filter(pk=self.text.pk, anchored_guides=None)
            texts.update(open_for_rating=data["open_for_rating"])
        if "moderated" in self.changed_data:
            level = data["moderated"]
            set_moderated_difficulty(
                self.text, self.partition.scale.to_difficulty(level.value) if level else None
            )
