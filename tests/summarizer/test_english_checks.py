import pytest

from summarizer.checks.charset import Charset
from summarizer.checks.checker import Checker
from summarizer.checks.wordlist import WordList
from summarizer.corpus import Article
from summarizer.text.language import Language

ARTICLE = Article(
    "Ferry sinks off Italy",
    "A ferry sank near Palermo on Monday, and 1,240 people were rescued. Twenty-three are missing, "
    "Captain José Marchetti told us.\nThe World Food Programme and the United States sent "
    "$3.52 million. Fares had risen 12 percent. Two hundred and five cars were lost.",
)


def warnings(summary, *options, article=ARTICLE):
    found = Checker(article).check(summary, *options).findings
    return [(f.kind, summary[slice(*f.span)], f.instead) for f in found]


@pytest.mark.parametrize(
    "summary",
    [
        "1240 rescued, 23 missing",
        "More than 1,200 rescued, and over a thousand saved",
        "U.S. sends $3.5m, and the WFP 3,520,000 dollars",
        "Fares up 12% before 205 cars were lost",
        "Italian ferry sinks. Hundreds saved: Survivors speak",
        "Mr Jose Marchetti’s ferry is one of the first to sink",
        "Stricken Vessel Goes Down Near Palermo",
        "STRICKEN VESSEL GOES DOWN",
        "",
    ],
)
def test_a_true_summary_gets_no_warning(summary):
    assert warnings(summary) == []


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ("1,200 rescued", ("number", "1,200", "")),
        ("About 2,000 rescued", ("number", "2,000", "")),
        ("Twenty-four missing", ("number", "Twenty-four", "")),
        ("Three missing", ("number", "Three", "")),
        ("US sends $3.52 billion", ("number", "$3.52 billion", "")),
        ("US sends £3.52m", ("number", "£3.52m", "")),
        ("Fares up 23%", ("number", "23%", "")),
        ("Ferry sinks near Naples", ("name", "Naples", "")),
        ("Ferry sank on Tuesday", ("name", "Tuesday", "")),
        ("Marchetto says ferry sank", ("name", "Marchetto", "Marchetti")),
        ("NATO sends help", ("name", "NATO", "")),
    ],
)
def test_a_wrong_number_or_name_is_pointed_at(summary, expected):
    assert warnings(summary) == [expected]


def test_a_like_country_is_not_its_people():
    article = Article("", "Floods have closed roads in Austria.")
    assert warnings("Floods close Austrian roads", article=article) == []
    assert warnings("Floods close roads in Australia", article=article)[0][1] == "Australia"


def test_the_word_list_goes_by_whole_words():
    words = WordList([["Palermo", "Sicily"]], [["programme", "program"], ["U.S.", "US"]])
    assert warnings("Programme tells us of a ferry near Sicily", words) == []
    assert warnings("US program", words) == [
        ("spelling", "US", "U.S."),
        ("spelling", "program", "programme"),
    ]


def test_passages_and_new_words_are_whole_words_in_any_case_or_inflection():
    summary = "Crew rescues people near Palermo, no car lost"
    report = Checker(ARTICLE).check(summary)
    assert [summary[slice(*span)] for span in report.new_words] == ["Crew", "no"]
    passages = [ARTICLE.text[slice(*span)] for span in report.passages]
    assert passages == ["Palermo", "people", "rescued", "cars", "lost"]


def test_of_a_japanese_article_only_the_characters_are_checked():
    checker = Checker(Article("", "汐見市で地震があった。"), Language.ENGLISH)
    report = checker.check("Quake hits Shiomi café", charset=Charset.JIS_X_0208)
    assert ([finding.kind for finding in report.findings], report.new_words) == (["character"], [])
