<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns="http://purl.org/rss/1.0/" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel rdf:about="https://shiomi.example/rss">
    <title>汐見新聞</title>
    <items><rdf:Seq><rdf:li rdf:resource="https://shiomi.example/a1"/></rdf:Seq></items>
  </channel>
  <item rdf:about="https://shiomi.example/a1">
    <title>髙﨑市でⅢ号機①が停止</title>
    <dc:date>2026-01-12T09:00+09:00</dc:date>
    <description>髙﨑市の発電所で12日、Ⅲ号機①が止まった。&lt;br&gt;けが人はなく、A&amp;amp;B社が原因を調べている。&nbsp;</description>
  </item>
</rdf:RDF>
