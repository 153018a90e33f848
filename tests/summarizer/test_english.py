import json
import random

import pytest

from summarizer.__main__ import main
from summarizer.corpus import read_examples
from summarizer.errors import InputError
from summarizer.evaluation.rouge import rouge_of_texts
from summarizer.text import english
from summarizer.text.form import Form, fault
from summarizer.text.language import Language
from tests.files import parse_lines, write_lines

EN = Language.ENGLISH
STORY = """(CNN) -- The harbour at Port Ellis closed on Monday.

Ferries -LRB- all six -RRB- stayed in.

@highlight

Port Ellis harbour closes

@highlight

Six ferries stay in
"""


@pytest.mark.parametrize(
    "text",
    [
        "The U.S. economy grew 3.5% in 2019, St. Ives said.",
        "He said \"no deal\" (twice). It's the mayor's call!",
        "A well-known firm paid $1.5 million for 1,200 cars.",
        "Café owners—and their staff—won 3–1.",
    ],
)
def test_words_join_to_their_text_and_spaces_count(text):
    words = english.split(text)
    if "—" not in text:
        assert english.join(words) == text
    assert sum(len(word.text) for word in words) - EN.leading_space >= len(english.join(words)) - 2


def test_an_amount_or_abbreviation_is_one_word():
    words = [word.text.strip() for word in english.split("St. Ives paid $1.5 million in the U.S.")]
    assert words == ["St.", "Ives", "paid", "$1.5 million", "in", "the", "U.S."]


def test_sentences_end_at_full_stops_but_not_at_abbreviations():
    text = 'St. Ives left the U.S. on Jan. 5. "It is over." He agreed.'
    assert english.sentences(text) == [
        "St. Ives left the U.S. on Jan. 5.",
        '"It is over."',
        "He agreed.",
    ]


@pytest.mark.parametrize(
    ("text", "form", "is_sound"),
    [
        ("Harbour closes after storm", Form.HEADLINE, True),
        ("Harbour closes after the", Form.HEADLINE, False),
        ("Harbour closes (again", Form.HEADLINE, False),
        ("The harbour closed.", Form.SENTENCES, True),
        ("The harbour closed", Form.SENTENCES, False),
    ],
)
def test_faults_of_form(text, form, is_sound):
    assert (fault(text, form, EN) is None) == is_sound


def test_rouge_stems_and_matches_sentence_by_sentence():
    """Taken as one sequence, the longest common subsequence would hold only half of the words."""
    scores = rouge_of_texts("Ferries stayed. Harbour closes.", "harbours closed. ferry stays.", EN)
    assert scores["rouge1"].f == scores["rougeL"].f == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_story_is_its_article_and_its_highlights(tmp_path, encoding, newline):
    (tmp_path / "a1.story").write_text(STORY, encoding=encoding, newline=newline)
    (tmp_path / "no-article.story").write_text("@highlight\n\nNothing")
    (tmp_path / "notes.txt").write_text("Not a story.")
    [example] = read_examples(tmp_path, EN)
    assert example.article.body.endswith("Monday.\n\nFerries ( all six ) stayed in.")
    [reference] = example.references
    assert reference.text == "Port Ellis harbour closes.\nSix ferries stay in."
    assert reference.form == Form.SENTENCES


def test_a_story_without_highlights_is_named(tmp_path):
    (path := tmp_path / "a1.story").write_text("The harbour closed.")
    with pytest.raises(InputError, match=r"a1\.story: the story has no @highlight"):
        read_examples(path, EN)


def write_stories(folder, number, seed):
    rng = random.Random(seed)
    folder.mkdir()
    for n in range(number):
        town = rng.choice(["Port Ellis", "Marlow", "Eastby", "Greyhaven"])
        place = rng.choice(["harbour", "airport", "school", "bridge"])
        day = rng.randint(2, 28)
        text = f"Officials said that the {place} in {town} closed on May {day}. It rained."
        (folder / f"{n}.story").write_text(
            f"{text}\n\n@highlight\n\nThe {place} in {town} closed\n"
        )
    return folder


def test_a_model_is_trained_on_stories_and_its_drafts_are_scored(tmp_path, capsys):
    train, valid = write_stories(tmp_path / "t", 200, 0), write_stories(tmp_path / "v", 6, 1)
    model, drafts = tmp_path / "model", tmp_path / "drafts.jsonl"
    assert (
        main(["train", f"--train={train}", f"--valid={valid}", f"--out={model}", "--preset=tiny"])
        == 0
    )
    assert main(["draft", f"--model={model}", "--limit=34", str(valid)]) == 0
    rows = parse_lines(capsys.readouterr().out)
    assert all(row["length"] == len(row["text"]) <= 34 for row in rows)
    assert all(row["text"].startswith("The ") and row["text"].endswith(".") for row in rows)

    write_lines(drafts, rows)
    assert main(["evaluate", f"--references={valid}", f"--drafts={drafts}", "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["rougeL_f"] > 80
    assert "lang:en|" in scores["signature"]

    japanese = write_lines(tmp_path / "ja.jsonl", [{"id": 1, "body": "汐見市で地震があった。"}])
    assert main(["draft", f"--model={model}", "--limit=34", str(japanese)]) == 1
    assert "English" in parse_lines(capsys.readouterr().out)[0]["error"]


def test_a_word_is_copied_as_the_article_usually_spells_it():
    words = english.split("On Easter Island, an island. Storms hit Easter Island in storms.")
    spellings = english.usual_spellings(words)
    assert (spellings["island"].text, spellings["storms"].text) == (" Island", " storms")


def test_a_quotation_mark_just_typed_opens_a_quotation():
    assert english.split('Officials say "')[-1].tag == english.OPENING
