"""Tests for the conversion of dependency trees to phrase trees."""

import pytest

from tests.scoring.engine.languages.english.parsers.trees import format_brackets


@pytest.mark.parametrize(
    ("text", "expected_tree"),
    [
        ("The cat sat on the mat.", "(S (NP The cat) (VP sat (PP on (NP the mat))) .)"),
        ("It has been sold.", "(S (NP It) (VP has (VP been (VP sold))) .)"),
        ("She never gave up.", "(S (NP She) (ADVP never) (VP gave (PRT up)) .)"),
        ("The soup is very hot.", "(S (NP The soup) (VP is (ADJP very hot)) .)"),
        ("He wants to leave.", "(S (NP He) (VP wants (S (VP to (VP leave)))) .)"),
        ("I think she left.", "(S (NP I) (VP think (SBAR (S (NP she) (VP left)))) .)"),
        (
            "I know the man who called.",
            "(S (NP I) (VP know (NP (NP the man) (SBAR (WHNP who) (S (VP called))))) .)",
        ),
        ("Tom's dog barked.", "(S (NP (NP Tom 's) dog) (VP barked) .)"),
        ("We sell tea, milk and bread.", "(S (NP We) (VP sell (NP tea , milk and bread)) .)"),
        ("She sang and danced.", "(S (NP She) (VP (VP sang) and (VP danced)) .)"),
        ("I ran but he walked.", "(S (S (NP I) (VP ran)) but (S (NP he) (VP walked)) .)"),
        ("Where did you go?", "(SBARQ (WHADVP Where) (SQ did (NP you) (VP go)) ?)"),
        ("A well-known chef came.", "(S (NP A well - known chef) (VP came) .)"),
        ("About ten people came.", "(S (NP (QP About ten) people) (VP came) .)"),
        ("My dog (a puppy) barked.", "(S (NP (NP My dog) (PRN ( (NP a puppy) ))) (VP barked) .)"),
        ("Rules for visitors", "(NP (NP Rules) (PP for (NP visitors)))"),
    ],
)
def test_sentence_tree_follows_penn_treebank_conventions(parse_text, text, expected_tree):
    (sentence,) = parse_text(text).sentences
    assert (
        format_brackets(sentence.tree, [token.text for token in sentence.tokens]) == expected_tree
    )
