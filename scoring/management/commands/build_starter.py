"""The `build_starter` command: refits the pretrained models in the package."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotation.management.base import LevelshelfCommand
from scoring.engine.encoder import load_encoder
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.languages.english.features.sentence_levels import save_weights
from scoring.engine.pretrained import english, save_pretrained_model, save_typical_values
from scoring.engine.pretrained.russian import build_russian_pretrained_models
from scoring.engine.training import get_production_feature_keys
from scoring.inference.pipeline import load_analyser
from scoring.training import pretraining_data
from scoring.training.dataset import build_examples


class Command(LevelshelfCommand):
    help = "Refit the pretrained models that ship with Levelshelf. For developers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "data", type=Path, help="the directory that docs/reference/datasets.md describes"
        )

    def handle(self, *, data: Path, **options: Any) -> None:
        default_parser = LANGUAGE.default_parser
        if default_parser != settings.PARSER:
            raise CommandError(
                f"LEVELSHELF_PARSER must be {default_parser} to fit the pretrained models, "
                f"not {settings.PARSER}."
            )
        passages = pretraining_data.read_passages(data)
        articles = pretraining_data.read_articles(data)
        sentences = pretraining_data.read_sentence_ratings(data)

        # Fit the sentence weights first, because some text features depend on them.
        rated_sentences = pretraining_data.parse_sentences(sentences, load_analyser().parser)
        self._write_file_names(save_weights(english.fit_sentence_weights(rated_sentences)))
        sentence_examples = pretraining_data.build_sentence_examples(
            rated_sentences, load_encoder(settings.MODELS_DIR)
        )
        sentence_model = english.fit_sentence_model(sentence_examples)
        rater_margin = english.compute_rater_margin([sentence.ratings for sentence in sentences])

        text_examples = [
            *build_examples((passage.record, passage.difficulty) for passage in passages),
            *(
                example._replace(weight=english.ARTICLE_WEIGHT)
                for example in build_examples(articles)
            ),
        ]
        for parser_name in (default_parser, None):
            model = english.train_pretrained_model(
                text_examples, sentence_model, rater_margin, parser_name
            )
            self._write_file_names(save_pretrained_model(LANGUAGE.code, model))
        self._write_file_names(
            save_typical_values(LANGUAGE.code, text_examples, get_production_feature_keys(LANGUAGE))
        )
        self._write_file_names(*build_russian_pretrained_models(data))

    def _write_file_names(self, *paths: Path) -> None:
        for path in paths:
            self.stdout.write(path.name)
