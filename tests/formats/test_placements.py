import json

import pytest

from tests.formats.steps import only, reading

LINK, BODY = "https://news.example/1", "地震があった。"
NITF = f"""<nitf><head><pubdata ex-ref="{LINK}" position.section="社会"/></head>
<body><body.content><p>{BODY}</p></body.content></body></nitf>"""
FILES = {
    "csv": f"本文,記事URL,ジャンル\n{BODY},{LINK},社会\n",
    "two columns": f"body,link,url,category,section\n{BODY},http://b.example,{LINK},国内,社会\n",
    "json": [{"body": BODY, "url": LINK, "categories": ["社会", "災害"]}],
    "rss": f"""<rss><channel><item><link>{LINK}</link>
        <category domain="post_tag">地震</category><category>社会</category>
        <description>{BODY}</description></item></channel></rss>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{LINK}"/>
        <category term="soc" label="社会"/><content>{BODY}</content></entry></feed>""",
    "json feed": {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [{"id": "1", "url": LINK, "tags": ["社会"], "content_text": BODY}],
    },
    "wordpress": [
        {
            "link": LINK,
            "content": {"rendered": BODY},
            "_embedded": {"wp:term": [[{"name": "社会"}]]},
        }
    ],
    "ninjs": {
        "uri": "urn:1",
        "body_text": BODY,
        "subject": [{"name": "社会"}],
        "renditions": {"web": {"mimetype": "text/html", "href": LINK}},
    },
    "nitf": NITF,
    "newsml 1": f"""<NewsML><NewsItem><NewsComponent><DescriptiveMetadata>
        <Genre FormalName="Article"/><SubjectCode><Subject FormalName="社会"/></SubjectCode>
        <Property FormalName="URL" Value="{LINK}"/></DescriptiveMetadata>
        <ContentItem><DataContent>{BODY}</DataContent></ContentItem>
        </NewsComponent></NewsItem></NewsML>""",
    "newsml-g2": f"""<newsItem guid="1"><itemMeta><link rel="canonical" href="{LINK}"/></itemMeta>
        <contentMeta><subject type="cpnat:person"><name>朝倉氏</name></subject>
        <subject><name>社会</name></subject></contentMeta>
        <contentSet><inlineData>{BODY}</inlineData></contentSet></newsItem>""",
    "g2 with a category": f"""<newsItem><contentMeta>
        <subject type="cpnat:abstract"><name>地震</name></subject>
        <subject type="wire:category"><name>社会</name></subject></contentMeta>
        <contentSet><inlineXML>{NITF.replace("社会", "")}</inlineXML></contentSet></newsItem>""",
    "nitf in g2": f"<newsItem><contentSet><inlineXML>{NITF}</inlineXML></contentSet></newsItem>",
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_a_link_and_a_section(name):
    item = only(FILES[name])
    assert (item.body, item.url, item.section) == (BODY, LINK, "社会")
    assert len(reading(FILES[name]).skipped) == (name == "two columns")


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "/news/1",
        "https://",
        "https://[",
        "https://a.example:x",
        "https://a b",
        "https://me:secret@a.example",
        "https://a.example/\ud800",
        pytest.param(LINK + "1" * 2000, id="long"),
        7,
        {"a": 1},
    ],
)
def test_a_row_with_an_odd_link_still_imports_and_the_report_says_so(url):
    content = json.dumps({"body": BODY, "url": url, "section": "長" * 101})
    assert (only(content).url, only(content).section) == (None, None)
    [report] = reading(content).skipped
    assert '"url", "section"' in str(report)


def test_a_category_s_character_references_are_decoded():
    content = FILES["rss"].replace("社会", "<![CDATA[M&amp;A]]>")
    assert only(content).section == "M&A"
