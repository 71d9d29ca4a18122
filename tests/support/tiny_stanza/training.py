"""Trains tiny Stanza models on 12 sentences with Stanza's trainers.

The models test the integration with Stanza, not accuracy.
"""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import torch
from stanza.models import (
    constituency_parser,
    lemmatizer,
    mwt_expander,
    ner_tagger,
    parser,
    tagger,
    tokenizer,
)
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import VOCAB_PREFIX
from stanza.models.constituency import parser_training
from stanza.utils.datasets import prepare_tokenizer_data

from scoring.engine.core.model_download import record_checksums
from scoring.engine.core.stanza_support import get_stanza_directory
from scoring.engine.languages.english.parsers.pos_tags import get_universal_pos
from scoring.engine.languages.russian.parsers.install import get_russian_stanza_directory

# The head:relation pair of each word, for each sentence template.
TRANSITIVE_ARCS = "2:det 3:nsubj 0:root 5:det 3:obj 3:punct"
MOTION_ARCS = "2:nsubj 0:root 4:case 2:obl 2:punct"
NEGATIVE_ARCS = "4:nsubj 4:aux 4:advmod 0:root 4:punct"
# (bracketed tree, dependency arcs)
SENTENCES = [
    *(
        (
            f"(NP (DT The) (NN {subject})) (VP (VBD {verb}) (NP (DT a) (NN {noun}))) (. .)",
            TRANSITIVE_ARCS,
        )
        for subject, verb, noun in [
            ("cat", "saw", "bird"),
            ("teacher", "opened", "window"),
            ("girl", "found", "key"),
            ("baker", "sold", "cake"),
        ]
    ),
    *(
        (
            f"(NP (NNP {subject})) (VP (VBD {verb}) (PP (IN to) (NP (NNP {destination})))) (. .)",
            MOTION_ARCS,
        )
        for subject, verb, destination in [
            ("Amina", "went", "Nairobi"),
            ("Tom", "walked", "Leeds"),
            ("Mei", "flew", "Lima"),
            ("Omar", "drove", "Cairo"),
        ]
    ),
    *(
        (f"(NP (PRP {subject})) (VP (VBD did) (RB n't) (VP (VB {verb}))) (. .)", NEGATIVE_ARCS)
        for subject, verb in [("She", "sleep"), ("We", "wait"), ("He", "sing"), ("They", "stay")]
    ),
]
LEMMAS = {"saw": "see", "found": "find", "sold": "sell", "went": "go", "did": "do"}
ENTITIES = dict.fromkeys(["Amina", "Tom", "Mei", "Omar"], "S-PERSON") | dict.fromkeys(
    ["Nairobi", "Leeds", "Lima", "Cairo"], "S-GPE"
)
LEAF_PATTERN = re.compile(r"\((\S+) ([^ ()]+)\)")

PACKAGE = "tiny"
PROCESSORS_WITH_VECTORS = ["pos", "depparse", "constituency", "ner"]
PROCESSORS = ["tokenize", "mwt", "lemma", *PROCESSORS_WITH_VECTORS]
LSTM_OPTIONS = (
    "--hidden_dim 32 --num_layers 1 --no_char --dropout 0 --word_dropout 0 --word_emb_dim 16"
)
BIAFFINE_OPTIONS = (
    "--deep_biaff_hidden_dim 16 --transformed_dim 16 --tag_emb_dim 16 --augment_nopunct 0"
)
OPTIMIZER_OPTIONS = "--optim adam --lr 0.02 --max_steps 60 --eval_interval 60"


def train_models(models_directory):
    """Write English and Russian models, with resources and checksums, to `models_directory`."""
    stanza_directory = get_stanza_directory(models_directory)
    with TemporaryDirectory() as temporary_directory:
        corpus_directory = Path(temporary_directory)
        _write_corpus(corpus_directory)
        _train_processors(corpus_directory, stanza_directory / "en")
    vector_dependency = {"dependencies": [{"model": "pretrain", "package": PACKAGE}]}
    english_resources = {
        name: {PACKAGE: vector_dependency if name in PROCESSORS_WITH_VECTORS else {}}
        for name in PROCESSORS
    }
    english_resources["pretrain"] = {PACKAGE: {}}
    english_resources["packages"] = {"default": dict.fromkeys(PROCESSORS, PACKAGE)}
    (stanza_directory / "resources.json").write_text(json.dumps({"en": english_resources}))
    _copy_as_russian(
        stanza_directory / "en", english_resources, get_russian_stanza_directory(models_directory)
    )
    record_checksums(stanza_directory)
    record_checksums(get_russian_stanza_directory(models_directory))


def _copy_as_russian(english_directory, english_resources, stanza_directory):
    """Reuse the English weights for a Russian pipeline, which runs but gives meaningless output."""
    names = ["tokenize", "lemma", "pos", "depparse"]
    for name in [*names, "pretrain"]:
        shutil.copytree(english_directory / name, stanza_directory / "ru" / name)
    russian_resources = {name: english_resources[name] for name in [*names, "pretrain"]}
    russian_resources["packages"] = {"default": dict.fromkeys(names, PACKAGE)}
    (stanza_directory / "resources.json").write_text(json.dumps({"ru": russian_resources}))


def _extract_words(tree):
    return [word for _, word in LEAF_PATTERN.findall(tree)]


def _format_text(tree):
    return re.sub(r" (?=\.|n't)", "", " ".join(_extract_words(tree)))


def _format_conllu(tree, arcs):
    rows = [f"# text = {_format_text(tree)}"]
    for number, ((tag, word), arc) in enumerate(
        zip(LEAF_PATTERN.findall(tree), arcs.split(), strict=True), 1
    ):
        head, relation = arc.split(":")
        if word == "did":
            rows.append(f"{number}-{number + 1}\tdidn't" + "\t_" * 8)
        pos = get_universal_pos(word, tag, relation)
        lemma = LEMMAS.get(word, word.lower())
        rows.append("\t".join([str(number), word, lemma, pos, tag, "_", head, relation, "_", "_"]))
    return "\n".join(rows) + "\n\n"


def _write_corpus(corpus_directory):
    trees = [tree for tree, _ in SENTENCES]
    entities = [
        [{"text": word, "ner": ENTITIES.get(word, "O")} for word in _extract_words(tree)]
        for tree in trees
    ]
    (corpus_directory / "text.txt").write_text(" ".join(map(_format_text, trees)) + "\n\n")
    (corpus_directory / "words.conllu").write_text(
        "".join(_format_conllu(*sentence) for sentence in SENTENCES)
    )
    (corpus_directory / "trees.mrg").write_text("".join(f"(ROOT (S {tree}))\n" for tree in trees))
    (corpus_directory / "entities.json").write_text(json.dumps(entities))


def _train_processors(corpus_directory, english_directory):
    text_path = corpus_directory / "text.txt"
    conllu_path = corpus_directory / "words.conllu"
    trees_path = corpus_directory / "trees.mrg"
    entities_path = corpus_directory / "entities.json"
    labels_path = corpus_directory / "labels.txt"
    mwt_path = corpus_directory / "mwt.json"
    output_path = corpus_directory / "output.conllu"
    vectors_path = english_directory / "pretrain" / f"{PACKAGE}.pt"
    _write_vectors(vectors_path)
    prepare_tokenizer_data.main(
        [str(text_path), str(conllu_path), "-o", str(labels_path), "-m", str(mwt_path)]
    )

    def train_processor(trainer, name, options, **files):
        arguments = f"{options} --shorthand en_tiny --cpu --save_name {PACKAGE}.pt".split()
        if name in PROCESSORS_WITH_VECTORS:
            files["wordvec_pretrain_file"] = vectors_path
        for option, path in {**files, "save_dir": english_directory / name}.items():
            arguments += [f"--{option}", str(path)]
        trainer.main(arguments)

    conllu_files = {"train_file": conllu_path, "eval_file": conllu_path, "output_file": output_path}
    train_processor(
        tokenizer,
        "tokenize",
        "--lang en --emb_dim 16 --hidden_dim 16 --steps 80 --eval_steps 80 --batch_size 8 "
        "--lr0 0.02 --dropout 0 --unit_dropout 0 --feat_dropout 0 --feat_unit_dropout 0",
        txt_file=text_path,
        label_file=labels_path,
        dev_txt_file=text_path,
        dev_label_file=labels_path,
        dev_conll_gold=conllu_path,
        mwt_json_file=mwt_path,
        conll_file=output_path,
    )
    train_processor(
        mwt_expander, "mwt", "--lang en --dict_only", gold_file=conllu_path, **conllu_files
    )
    train_processor(lemmatizer, "lemma", "--dict_only", **conllu_files)
    train_processor(
        tagger,
        "pos",
        f"{LSTM_OPTIONS} {BIAFFINE_OPTIONS} {OPTIMIZER_OPTIONS} --lang en",
        **conllu_files,
    )
    train_processor(
        parser,
        "depparse",
        f"{LSTM_OPTIONS} {BIAFFINE_OPTIONS} {OPTIMIZER_OPTIONS} --no_checkpoint",
        **conllu_files,
    )
    train_processor(
        ner_tagger,
        "ner",
        f"{LSTM_OPTIONS} {OPTIMIZER_OPTIONS}",
        train_file=entities_path,
        eval_file=entities_path,
    )
    # Mock the evaluation step, which needs Java.
    with (
        mock.patch.object(parser_training, "EvaluateParser"),
        mock.patch.object(parser_training, "run_dev_set", return_value=(1.0, None, None)),
    ):
        train_processor(
            constituency_parser,
            "constituency",
            "--no_retag --no_multistage --no_checkpoint --hidden_size 32 --num_lstm_layers 1 "
            "--epochs 1 --epoch_size 240 --train_batch_size 4 --optim adamw --learning_rate 0.01 "
            "--word_dropout 0 --predict_dropout 0 --lstm_input_dropout 0",
            train_file=trees_path,
            eval_file=trees_path,
        )


def _write_vectors(path):
    vocabulary = sorted({word.lower() for tree, _ in SENTENCES for word in _extract_words(tree)})
    vectors = torch.randn(len(VOCAB_PREFIX) + len(vocabulary), 16, generator=torch.manual_seed(0))
    Pretrain(vocab=PretrainedWordVocab(vocabulary), emb=vectors).save(str(path))
