import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.checks.charset import Charset, unsupported_characters
from summarizer.checks.checker import Checker
from summarizer.checks.wordlist import WordList
from summarizer.corpus import Article


def warnings(article, summary, *options):
    found = Checker(Article("", article)).check(summary, *options).findings
    return [(finding.kind, summary[slice(*finding.span)]) for finding in found]


@pytest.mark.parametrize(
    ("article", "summary"),
    [
        ("１２００人が避難した。", "1200人が避難"),
        ("千二百人が避難した。", "1,200名が避難"),
        ("1万5,000円を配る。", "1.5万円を配る"),
        ("1234人が避難した。", "約1200人が避難"),
        ("税収は3兆5123億円だった。", "税収3.5兆円"),
        ("2026年に開業した。", "26年に開業"),
        ("30％が賛成した。", "3割が賛成"),
        ("1989、90年に優勝した。", "89、90年に優勝"),
        ("小学3年の男児がけがをした。", "小3男児がけが"),
        ("乗組員5人の遺体を発見した。", "5遺体を発見"),
        ("ウルグアイのスアレスがスイスに来た。", "ウルグアイスアレスが来た"),
        ("死者は10人から15人に増えた。", "死者15人に"),
        ("死者は10人から15人に増えた。", "死者10人から15人に"),
        ("男を窃盗の疑いで逮捕した。男は否認した。", "窃盗認めず否認"),
        ("避難しないと危ない。", "避難する"),
        ("会社員の男性（61）がけがをした。", "61歳の男性がけが"),
        ("会社員の男性（６１）＝汐見市＝がけがをした。", "男性(61)がけが"),
        ("61歳の男性がけがをした。", "男性（61）がけが"),
        ("町で震度６強、市で６弱を観測した。", "町で震度6強、市で震度6弱"),
        ("もし噴火が発生したときは、灰が降る。", "噴火すれば灰が降る見通し"),
        ("千葉の一部で停電した。", "千葉で一時停電"),
        ("アメリカが参加した。", "米が参加"),
        ("米政府が参加した。", "アメリカ政府が参加"),
        ("東京大学が発表した。", "東大が発表"),
        ("ＧＤＰが増えた。", "GDPが増加"),
        ("ｱﾌｶﾞﾆｽﾀﾝで地震があった。", "アフガニスタンで地震"),
        ("男を窃盗の疑いで逮捕した。", "窃盗容疑で男を逮捕"),
        ("汐見鉄道、運賃を値上げへ", "汐見鉄道が値上げの方針"),
        ("地裁は請求を認めなかった。", "地裁、請求認めず"),
        ("一審は認めなかった。高裁は請求を認めた。", "高裁、請求認める"),
        ("市は避難しなければならないとした。", "市、避難"),
    ],
)
def test_a_true_summary_gets_no_warning(article, summary):
    assert warnings(article, summary) == []


@pytest.mark.parametrize(
    ("article", "summary", "kind", "word"),
    [
        ("１２００人が避難した。", "120人が避難", "number", "120人"),
        ("町で震度６強を観測した。", "町で震度6弱", "number", "6弱"),
        ("男性（61）がけがをした。", "16歳の男性がけが", "number", "16歳"),
        ("男性（61）がけがをした。", "61人がけが", "number", "61人"),
        ("もし噴火が発生したときは、灰が降る。", "噴火が発生", "hedge", "発生"),
        ("大雨で川が氾濫した場合、駅は浸水する。", "大雨で川が氾濫した。", "hedge", "氾濫"),
        ("3日に5人がけがをした。", "3人がけが", "number", "3人"),
        ("5人がけがをした。", "六人がけが", "number", "六人"),
        ("1234人が避難した。", "1200人が避難", "number", "1200人"),
        ("800億円を投じる。", "800万円を投じる", "number", "800万円"),
        ("5人が死亡し、3人がけがをした。", "3人死亡", "number", "3人"),
        ("5人が死亡し、20人がけがをした。", "死者20人", "number", "20人"),
        ("死者は10人から15人に増えた。", "地震で10人死亡", "number", "10人"),
        ("東京地裁は請求を認めなかった。", "東京高裁、請求認めず", "name", "高裁"),
        ("地裁は請求を認めなかった。", "請求認める\u3000国は非難", "negation", "認める"),
        ("けが人はいない。", "けが人あり", "negation", "人"),
        ("男を窃盗の疑いで逮捕した。", "窃盗罪で逮捕", "hedge", "窃盗"),
        ("命に別状はないという。", "命に別状はある。", "negation", "別状"),
        ("斎藤氏が当選した。", "斉藤氏が当選", "name", "斉藤"),
        ("佐藤氏が当選した。", "鈴木氏が当選", "name", "鈴木"),
        ("ドイツが25日に参加した。", "米が参加", "name", "米"),
        ("ドイツが25日に参加した。", "日本が参加", "name", "日本"),
        ("WHOが警告した。", "WTOが警告", "name", "WTO"),
        ("男を窃盗の疑いで逮捕した。", "男を窃盗で逮捕", "hedge", "窃盗"),
        ("男を窃盗の疑いで逮捕した。", "男が窃盗をした。", "hedge", "窃盗"),
        ("警察は佐藤容疑者を逮捕した。", "佐藤を逮捕", "hedge", "佐藤"),
        ("汐見鉄道、運賃を値上げへ", "汐見鉄道が値上げ", "hedge", "値上げ"),
        ("汐見鉄道、運賃を値上げへ。", "運賃を値上げした。", "hedge", "値上げ"),
        ("市は工場を閉鎖する方針だ。", "市が工場を閉鎖", "hedge", "閉鎖"),
        ("地裁は請求を認めなかった。", "地裁は請求を認めた。", "negation", "認め"),
        ("地裁は請求を認めなかった。", "地裁、請求認める", "negation", "認める"),
        ("津波の心配はありません。", "津波の心配がある。", "negation", "心配"),
    ],
)
def test_an_error_is_named(article, summary, kind, word):
    assert warnings(article, summary) == [(kind, word)]


def test_what_the_headline_calls_off_is_not_stated():
    checker = Checker(Article("消費税引き上げの見送りを検討", "首相は引き上げを見送るか検討する。"))
    assert [found.instead for found in checker.check("消費税引き上げ検討").findings] == [
        "引き上げの見送り"
    ]
    assert checker.check("消費税引き上げを延期へ").findings == []


def test_the_word_list_adds_equivalents_and_house_spellings():
    article, summary = "汐見電気鉄道がコンピュータを更新した。", "阪急がコンピュータ更新"
    assert warnings(article, summary) == [("name", "阪急")]
    words = WordList([["阪急", "汐見電気鉄道"]], [["コンピューター", "コンピュータ"]])
    assert warnings(article, summary, words) == [("spelling", "コンピュータ")]
    assert warnings(article, "阪急がコンピューター更新", words) == []


def test_a_house_spelling_is_not_found_inside_another_word():
    assert warnings("東京都で開く。", "東京都で開く", WordList([], [["京の都", "京都"]])) == []


@pytest.mark.parametrize(
    "character", ["髙", "𠮷", "﨑", "①", "Ⅲ", "é", "😀", "葛\U000e0100", "\ufa10"]
)
def test_a_character_outside_jis_x_0208_is_named(character):
    text = f"𠮟{character}氏"
    found = unsupported_characters(text, Charset.JIS_X_0208)
    assert [text[slice(*finding.span)] for finding in found] == ["𠮟", character]


def test_what_has_a_form_in_jis_x_0208_passes():
    assert (
        list(
            unsupported_characters("高橋 M&A~\\25ｶﾞｽか\u3099〜～−－―—¥￥×　「」", Charset.JIS_X_0208)
        )
        == []
    )


def test_used_passages_and_new_words():
    article = Article("𠮷田氏が訪米", "市長の𠮷田氏は１２日、アメリカで演説した。")
    summary = "𠮷田氏、12日に米で熱弁し演説"
    report = Checker(article).check(summary)
    passages = [article.text[slice(*span)] for span in report.passages]
    assert passages == ["𠮷田氏", "米", "𠮷田氏", "１２日", "演説"]
    assert [summary[slice(*span)] for span in report.new_words] == ["熱弁"]


TEXTS = st.text(st.sampled_from("0１9,.・万十〇人年日米アーへ疑いなｶﾞ𠮷a。 \n\0\u3099"), max_size=40)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gives_spans_that_lie_within_it(title, body, summary):
    article = Article(title, body)
    report = Checker(article).check(summary, WordList(), Charset.JIS_X_0208)
    spans = [finding.span for finding in report.findings] + report.new_words
    assert all(0 <= start < end <= len(summary) for start, end in spans)
    assert all(0 <= start < end <= len(article.text) for start, end in report.passages)
