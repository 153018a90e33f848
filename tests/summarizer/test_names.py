import pytest

from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.text.names import cuts_a_name, names_in, with_whole_names
from summarizer.text.words import split

STARTERS = Article(
    "【あすの先発】汐見・戸波翔征―霧沢・則岡昂大、若草・宮郷奎二ほか",
    "◆汐見・戸波翔征―霧沢・則岡昂大（１８時・汐見球場）\n◆若草・宮郷奎二―小凪・貫田晋一（１８時・若草）",
)
FESTIVAL = Article(
    "「ＳＥＡ\u3000ＯＦ\u3000ＬＩＧＨＴ」が汐見で開幕",
    "光の祭典「ＳＥＡ\u3000ＯＦ\u3000ＬＩＧＨＴ」が１２日、汐見市の港で開幕した。会場には約３万人が訪れた。",
)


@pytest.mark.parametrize(
    "words",
    [
        "小|凪|・|貫田晋一|（",
        "戸波|翔征|が",
        "鈴木|元|首相",
        "ベルトワールド|監督|は",
        "サッカー|ワールド|カップ|が",
        "「|ＳＥＡ\u3000ＯＦ\u3000ＬＩＧＨＴ|」",
        "ＮＨＫ|\u3000|再編",
    ],
)
def test_a_name_is_one_word_and_a_surname_is_one_too(words):
    found = with_whole_names(split(words.replace("|", "")))
    assert "|".join(word.text for word in found) == words


@pytest.mark.parametrize(
    ("source", "text", "is_cut"),
    [
        ("先発は貫田晋一だ。", "先発は田晋一", True),
        ("先発は貫田晋一だ。", "貫田晋一が先発", False),
        ("戸波翔征が先発する。", "戸波が先発", False),
        ("ベルトラーニ監督が退任した。", "ラーニ監督が退任", True),
        ("ベルトラーニ監督がベルトを贈った。", "監督がベルト贈る", False),
        (FESTIVAL.body, "ＳＥＡＯＦＬＩＧＨＴが開幕", True),
        (FESTIVAL.body, "「ＳＥＡ」が開幕", True),
        (FESTIVAL.body, "SEA\u3000OF\u3000LIGHTが開幕", False),
    ],
)
def test_a_piece_of_a_name_is_found_in_any_backends_text(source, text, is_cut):
    assert cuts_a_name(text, names_in(split(source)), source) == is_cut


@pytest.mark.parametrize("limit", [10, 13, 17, 26, 40, 54])
@pytest.mark.parametrize(
    ("article", "name", "pieces"),
    [
        (STARTERS, "貫田晋一", "貫田晋"),
        (FESTIVAL, "ＳＥＡ\u3000ＯＦ\u3000ＬＩＧＨＴ", "ＳＥＡＯＦＬＩＧＨＴ"),
    ],
    ids=["kanji", "Latin"],
)
def test_a_draft_has_a_name_whole_or_not_at_all(starter, article, name, pieces, limit):
    [draft] = Drafter(starter).draft([article], limit)
    assert not set(draft.text.replace(name, "")) & set(pieces)
