"""Tests for the SubRip and WebVTT reader."""

import pytest

from tests.annotation.ingestion.helpers import get_read_error, read_single_record, read_with_hints

WEBVTT_SOURCE = """WEBVTT
Language: en

intro
00:01.000 --> 00:02.000 align:start
<v Ann>Fish &amp; chips<00:00:01.500><c> are</c>

NOTE Check this cue.

second cue
00:02.000 --> 00:03.000
Fish &amp; chips are
ready now.
"""


def make_subrip(*cues):
    """Return a SubRip file of `cues`, which are (start second, text) pairs of one second each."""
    return "".join(
        f"{number}\r\n01:00:{start:02},000 --> 01:00:{start + 1:02},000\r\n{text}\r\n\r\n"
        for number, (start, text) in enumerate(cues, start=1)
    ).encode()


def test_read_subtitles_joins_sentences_and_splits_at_pauses_and_speakers():
    data = make_subrip(
        (0, "<i>We met in</i>"), (5, "1984"), (6, "at sea."), (10, "[Sighs] Why?\r\n- No idea.")
    )
    paragraphs, hints = read_with_hints(".srt", data)
    assert paragraphs == [
        "[01:00:00] We met in 1984 at sea.",
        "[01:00:10] [Sighs] Why?",
        "[01:00:10] No idea.",
    ]
    assert [kind for kind, _ in hints] == ["timestamp", "timestamp", "caption", "timestamp"]


def test_read_subtitles_keeps_unpunctuated_lines_separate():
    paragraphs, _ = read_with_hints(".srt", make_subrip((0, "row your boat"), (1, "row your boat")))
    assert paragraphs == ["[01:00:00] row your boat", "[01:00:01] row your boat"]


@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_read_subtitles_omits_webvtt_markup_comments_and_rolling_repeats(newline):
    paragraphs, _ = read_with_hints(".vtt", WEBVTT_SOURCE.replace("\n", newline).encode())
    assert paragraphs == ["[00:00:01] Fish & chips are ready now."]


def test_read_subtitles_rejects_file_without_cues():
    assert "not readable subtitles" in get_read_error("a.srt", b"Just a story.")


def test_read_subtitles_marks_speaker_who_is_named_once():
    record = read_single_record("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\nNARRATOR: Hello.")
    assert record.text == "Hello."
