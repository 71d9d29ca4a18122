"""Tests for the Stanza parsers and their model downloads. Skipped if Stanza is not installed."""

import hashlib
import json
import shutil
import socket
from unittest import mock

import pytest

from scoring.engine.core.document import ROOT, Token
from scoring.engine.core.model_download import InstallError
from scoring.engine.core.stanza_support import get_stanza_directory
from scoring.engine.languages.russian.parsers.install import get_russian_stanza_directory
from scoring.engine.parser_loading import install_parser, load_parser

stanza = pytest.importorskip("stanza")
stanza_resources = pytest.importorskip("stanza.resources.common")
stanza_parser = pytest.importorskip("scoring.engine.languages.english.parsers.stanza_parser")
russian_stanza = pytest.importorskip("scoring.engine.languages.russian.parsers.stanza_parser")

CONLLU_SENTENCE = """\
1-2 Won't _ _ _ _ _ _ _ _
1 Will will AUX MD _ 4 aux _ _
2 not not PART RB _ 4 advmod _ _
3 Tom tom PROPN NNP _ 4 nsubj _ _
4 come come VERB VB _ 0 root _ _
5 today today NOUN NN _ 4 obl:tmod _ SpaceAfter=No
6 ? ? PUNCT . _ 4 punct _ _
""".replace(" ", "\t")
BRACKETED_TREE = (
    "(ROOT (SQ (MD Will) (RB not) (NP-SBJ (NNP Tom)) (VP (VB come) (NP-TMP (NN today))) (. ?)))"
)


@pytest.fixture
def model_server(file_server, monkeypatch):
    """Point Stanza's resource URL at `file_server`, and return that server."""
    monkeypatch.setattr(stanza_resources, "DEFAULT_RESOURCES_URL", file_server.url)
    return file_server


def test_to_sentence_matches_spacy_annotation(parse_text):
    (stanza_sentence,) = stanza.utils.conll.CoNLL.conll2doc(input_str=CONLLU_SENTENCE).sentences
    (stanza_sentence.constituency,) = stanza.models.constituency.tree_reader.read_trees(
        BRACKETED_TREE
    )
    stanza_sentence.tokens[1].ner, stanza_sentence.tokens[3].ner = "S-PERSON", "S-DATE"
    assert (stanza_parser.to_sentence(stanza_sentence),) == parse_text(
        "Won't Tom come today?"
    ).sentences


def test_installed_parser_sets_all_token_fields_offline(stanza_models, monkeypatch):
    getaddrinfo_mock = mock.Mock(side_effect=OSError)
    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo_mock)
    install_parser("stanza", stanza_models)
    parser = stanza_parser.StanzaParser(stanza_models)
    (document,) = parser.parse_texts(["Amina went to Nairobi. She didn't sleep."])
    assert document.tokens[3] == Token("Nairobi", "Nairobi", "PROPN", "NNP", 1, "obl", "GPE", False)
    assert [token.lemma for token in document.words[-2].tokens] == ["do", "not"]
    assert document.sentences[0].tree.label == "S"
    getaddrinfo_mock.assert_not_called()


def publish_models(source_directory, language, model_server):
    """Copy the models in `source_directory` to `model_server`, with a Stanza resource index."""
    shutil.copytree(source_directory, model_server.directory, dirs_exist_ok=True)
    resource_index = json.loads((model_server.directory / "resources.json").read_text())
    resource_index["url"] = model_server.url + "/{lang}/{filename}"
    for model_path in model_server.directory.glob(f"{language}/*/tiny.pt"):
        digest = hashlib.md5(model_path.read_bytes()).hexdigest()
        resource_index[language][model_path.parent.name]["tiny"]["md5"] = digest
    version = stanza_resources.DEFAULT_RESOURCES_VERSION
    (model_server.directory / f"resources_{version}.json").write_text(json.dumps(resource_index))


def test_load_parser_downloads_models_from_resource_index(stanza_models, model_server, tmp_path):
    publish_models(get_stanza_directory(stanza_models), "en", model_server)
    (document,) = load_parser("stanza", tmp_path / "models").parse_texts(["She didn't sleep."])
    assert [token.text for token in document.tokens] == ["She", "did", "n't", "sleep", "."]


def test_install_parser_error_includes_offline_instructions(model_server, tmp_path):
    with pytest.raises(InstallError, match=r"(?s)404.*levelshelf setup"):
        install_parser("stanza", tmp_path)
    assert not get_stanza_directory(tmp_path).exists()


def test_load_parser_for_russian_downloads_only_russian_models(
    stanza_models, model_server, tmp_path
):
    publish_models(get_russian_stanza_directory(stanza_models), "ru", model_server)
    (document,) = load_parser("stanza", tmp_path / "models", "ru").parse_texts(
        ["Мы ждём. Кто там?"]
    )
    assert [sentence.text for sentence in document.sentences] == ["Мы ждём.", "Кто там?"]
    assert document.tokens[1].lemma == "ждать"
    assert not get_stanza_directory(tmp_path / "models").exists()


def test_russian_to_annotation_preserves_morphology_and_dependencies():
    rows = "1 Не не PART _ _ 2 advmod _ _\n2 жди ждать VERB _ Mood=Imp|Number=Sing 0 root _ _\n"
    (stanza_sentence,) = stanza.utils.conll.CoNLL.conll2doc(
        input_str=rows.replace(" ", "\t")
    ).sentences
    assert list(map(russian_stanza.to_annotation, stanza_sentence.words)) == [
        ("PART", frozenset(), 1, "advmod"),
        ("VERB", {"Mood=Imp", "Number=Sing"}, ROOT, "root"),
    ]
