<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>汐見新聞</title>
    <link>https://shiomi.example/</link>
    <item>
      <media:title>写真の題</media:title>
      <title>髙﨑市でⅢ号機①が停止</title>
      <link>https://shiomi.example/a1?from=rss</link>
      <guid isPermaLink="false">a1</guid>
      <pubDate>Mon, 12 Jan 2026 09:00:00 JST</pubDate>
      <description>髙﨑市の発電所で…</description>
      <content:encoded><![CDATA[<figure><img src="a.jpg"><figcaption>発電所</figcaption></figure>
        <p>髙﨑市の発電所で12日、Ⅲ号機①が止まった。</p><p>けが人はなく、A&amp;B社が原因を調べている。</p>]]></content:encoded>
    </item>
  </channel>
</rss>
