from dataclasses import replace

import pytest

from summarizer.backends.pointer.encoding import passage_for
from summarizer.backends.pointer.networks.resizing import resize_embeddings
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import shortened
from summarizer.text.cleaning import clean_article
from summarizer.text.form import Form
from summarizer.text.language import Language, join
from summarizer.text.politeness import to_plain_style
from summarizer.text.words import split


@pytest.mark.parametrize(
    ("polite", "expected"),
    [
        ("会見を行いました。", "会見を行った。"),
        ("発表しましたが、調べています。", "発表したが、調べている。"),
        ("火は消し止められました。", "火は消し止められた。"),
        ("けが人はいませんでした。", "けが人はいなかった。"),
        ("津波の心配はありません。", "津波の心配はない。"),
        ("原因は分かりません。", "原因は分からない。"),
        ("雨が降りました。", "雨が降った。"),
        ("電車を降りました。", "電車を降りた。"),
        ("事故が起きました。", "事故が起きた。"),
        ("現場に行きました。", "現場に行った。"),
        ("被害が相次ぎました。", "被害が相次いだ。"),
        ("工事が進みました。", "工事が進んだ。"),
        ("そう話しました。", "そう話した。"),
        ("客が増えてきました。", "客が増えてきた。"),
        ("25日に発売いたします。", "25日に発売する。"),
        ("準備しております。", "準備している。"),
        ("29歳でした。上陸する見込みです。", "29歳だった。上陸する見込みだ。"),
        ("数は多いです。", "数は多い。"),
        ("雨ですので中止します。", "雨なので中止する。"),
        ("「謝ります」と述べました。", "「謝ります」と述べた。"),
        ("ありがとうございました。", "ありがとうございました。"),
        ("ますます増え、目を覚ました。", "ますます増え、目を覚ました。"),
        ("選手を励ました。", "選手を励ました。"),
        ("“辞めません”と述べました。", "“辞めません”と述べた。"),
        ('"辞めません"と述べました。', '"辞めません"と述べた。'),
        ("被害は有りません。", "被害はない。"),
        ("恩に報いました。", "恩に報いた。"),
        ("静かに逝きました。", "静かに逝った。"),
        ("国を愛します。", "国を愛する。"),
        ("許しを請いました。", "許しを請うた。"),
    ],
)
def test_polite_endings_become_plain(polite, expected):
    assert to_plain_style(polite) == expected


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("【速報】工場で火災（写真）", "火災。"), ("工場で火災", "火災。")),
        (("【汐見地震】余震続く", "余震。"), ("【汐見地震】余震続く", "余震。")),
        (("【速報】", "【東京＝本社】政府は決めた。"), ("【速報】", "政府は決めた。")),
        (("", "　政府 は ２４ 日、決めま\r\nした。"), ("", "政府は２４日、決めた。")),
        (("【誤報】免許（更新）手続き", "【原発再稼働せず】県。"),) * 2,
        (("【警報】予算3兆　2000人増", "【1ドル＝160円】円安。"),) * 2,
        (
            ("3 兆 2000 億円", "1 万 5000 円と3兆\n2000億円"),
            ("3兆2000億円", "1万5000円と3兆2000億円"),
        ),
        (("", "死者は1\n5人、損害は1,\n500万円。"), ("", "死者は15人、損害は1,500万円。")),
        (("", "決勝\n汐見高がWindows 11で3 5"), ("", "決勝\n汐見高がWindows 11で3 5")),
    ],
)
def test_labels_bylines_and_stray_spaces_are_not_read(written, read):
    title, body = clean_article(Article(*written), Language.JAPANESE)
    assert (title, to_plain_style(body)) == read


def test_a_model_that_writes_politely_reads_polite_text(starter):
    vocabulary = starter.network.vocabulary
    generated = [*vocabulary.generated, *split("しました")]
    polite = resize_embeddings(starter.network, replace(vocabulary, generated=generated))
    article, slot = Article("", "会見を行いました。"), DraftConstraints(54, Form.SENTENCES)
    assert join(passage_for(starter.network, article, slot).body) == "会見を行った。"
    assert join(passage_for(polite, article, slot).body) == article.body


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (
            "<p><ruby>汐見市<rt>しおみし</rt></ruby>で２９<ruby>日<rt>にち</rt></ruby>、流氷。</p>",
            "汐見市で２９日、流氷。",
        ),
        (
            '[caption id="a1"]<img src="a.jpg">港の写真[/caption]港が[速報]開いた。',
            "港が[速報]開いた。",
        ),
        ('港が開いた。[gallery ids="1,2"][embed]https://example.jp/v[/embed]', "港が開いた。"),
        ("汐見銀行がM&amp;A仲介に参入。", "汐見銀行がM&A仲介に参入。"),
        ("定員は<10人>で、a<bとなる。", "定員は<10人>で、a<bとなる。"),
        ("<b>港</b>&#" + "9" * 5000 + ";", "港"),
    ],
    ids=["ruby", "caption", "gallery", "reference", "no markup", "huge reference"],
)
def test_markup_is_not_read(written, read):
    assert clean_article(Article("", written), Language.JAPANESE).body == read


def test_markup_too_deep_to_parse_is_left_in():
    body = "<b>" * 600 + "港"
    assert clean_article(Article("", body), Language.JAPANESE).body == body


@pytest.mark.parametrize("limit", [17, 54])
def test_markup_does_not_change_the_draft(starter, limit):
    body = "汐見市で２９日、この冬初めて流氷が見えました。"
    marked = "<p>" + body.replace("流氷", "<ruby>流氷<rt>りゅうひょう</rt></ruby>") + "</p>"
    articles = [Article("汐見市に流氷", body), Article("<b>汐見市</b>に流氷", marked)]
    first, second = Drafter(starter).draft(articles, limit)
    assert "流氷" in first.text
    assert second.text == first.text


@pytest.mark.parametrize("limit", [17, 54])
def test_another_publishers_habits_do_not_change_the_draft(starter, limit):
    body = "25日、汐見市の工場で火災があり、3人がけがを{}。倉庫1棟が全焼し、警察が原因を調べて{}。"
    usual = Article("工場で火災、3人けが", body.format("した", "いる"))
    other = Article(f"【速報】{usual.title}", "\u3000" + body.format("しま\nした", "います"))
    first, second = Drafter(starter).draft([usual, other], limit)
    assert first.text == second.text


@pytest.mark.parametrize("wishes", [{"prefix": "台風が上陸しまし"}, {"keep": ("上陸しました",)}])
def test_an_editor_who_writes_politely_is_helped_in_that_style(starter, wishes):
    article = Article("台風が上陸", "台風が29日、汐見県に上陸しました。")
    [draft] = Drafter(starter).draft([article], 54, **wishes)
    assert "上陸しました。" in draft.text


def test_shortening_keeps_an_editors_polite_wording(starter):
    text = "25日の午前10時ごろに汐見市の工場で大きな火災があり、従業員の3人がけがをしました。"
    short = shortened(
        Drafter(starter), Article("", text), DraftConstraints(36, Form.SENTENCES), text
    )
    assert short.endswith("しました。")
