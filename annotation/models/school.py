"""Models for the school's settings, level guides, word lists and word corrections.

Each `db_column` is the stored column name in existing databases. "shelf" holds a `Partition.key`.
"""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction

from annotation.models.texts import Text
from annotation.models.users import User
from annotation.partitions import ENGLISH_PARTITION, PARTITIONS, Partition, SupportedLanguage
from annotation.scales import SCALE_CHOICES, SCALES, Scale


class School(models.Model):
    """The school's settings: a singleton row that is created when it is first needed."""

    scale_keys = models.JSONField(default=dict, help_text="By language code.")
    target_ratings = models.PositiveSmallIntegerField(
        "ratings wanted for each text",
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
    )

    def __str__(self) -> str:
        return "School settings"

    @classmethod
    def get_current(cls) -> School:
        """Return the stored settings, or an unsaved instance with the defaults."""
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def get_for_update(cls) -> School:
        """Lock and return the row, creating it if necessary.

        The lock serializes the transactions that add or move texts.
        """
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    @transaction.atomic
    def set_scale(cls, language: SupportedLanguage, scale_key: str) -> None:
        """Store `scale_key` as the scale of `language`."""
        school = cls.get_for_update()
        school.scale_keys[language.code] = scale_key
        school.save(update_fields=["scale_keys"])

    def get_scale(self, language: SupportedLanguage) -> Scale:
        """Return the scale configured for `language`, or else the language's default scale."""
        return SCALES[self.scale_keys.get(language.code, language.scales[0].key)]

    def get_partition(self, key: str) -> Partition:
        """Return the partition for `key`, with the school's scale if that is on the same axis."""
        default_partition = PARTITIONS[key]
        scale = self.get_scale(default_partition.language)
        if scale in default_partition.scales:
            return Partition(default_partition.language, scale)
        return default_partition


class LevelGuide(models.Model):
    """The school's custom description of a level, and its anchor (example) text."""

    partition = models.CharField(max_length=20, default=ENGLISH_PARTITION.key, db_column="shelf")
    scale = models.CharField(max_length=10, choices=SCALE_CHOICES)
    level_number = models.PositiveSmallIntegerField(db_column="number")
    description = models.TextField(blank=True)
    anchor = models.ForeignKey(Text, models.SET_NULL, null=True, related_name="anchored_guides")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["partition", "scale", "level_number"], name="one_guide")
        ]

    def __str__(self) -> str:
        return SCALES[self.scale].levels[self.level_number - 1].name


class WordList(models.Model):
    """Words that the school teaches. In reports, their levels override the built-in ones."""

    partition = models.CharField(max_length=20, db_column="shelf")
    name = models.TextField()
    word_count = models.PositiveIntegerField(db_column="size")
    difficulties = models.JSONField(help_text="By word, the level at which it is known.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["partition", "name"], name="one_word_list")]

    def __str__(self) -> str:
        return self.name


class WordCorrection(models.Model):
    """A teacher's level for one headword or phrase. In reports, it overrides the word lists."""

    MAX_WORD_LENGTH = 100

    partition = models.CharField(max_length=20)
    key = models.TextField(help_text="The result of `make_word_key(word)`.")
    word = models.CharField(max_length=MAX_WORD_LENGTH)
    difficulty = models.FloatField()
    corrected_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    corrected_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["partition", "key"], name="one_word_correction")
        ]

    def __str__(self) -> str:
        return self.word
