<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>汐見新聞</title>
  <entry>
    <id>tag:shiomi.example,2026:a1</id>
    <title>髙﨑市でⅢ号機①が停止</title>
    <updated>2026-01-12T00:00:00Z</updated>
    <summary>髙﨑市の発電所で…</summary>
    <content type="xhtml">
      <div xmlns="http://www.w3.org/1999/xhtml">
        <p><ruby>髙﨑<rp>(</rp><rt>たかさき</rt><rp>)</rp></ruby>市の発電所で12日、
          Ⅲ号機①が止まった。</p>
        <p>けが人はなく、A&amp;B社が原因を調べている。</p>
      </div>
    </content>
  </entry>
</feed>
