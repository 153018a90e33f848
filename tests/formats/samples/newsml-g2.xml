<?xml version="1.0" encoding="UTF-8"?>
<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/">
  <header><sent>2026-01-12T00:00:05Z</sent></header>
  <itemSet>
    <packageItem guid="urn:shiomi:package" version="1">
      <itemMeta><itemClass qcode="ninat:composite"/></itemMeta>
      <groupSet root="main"><group id="main"><itemRef residref="urn:shiomi:a1"/></group></groupSet>
    </packageItem>
    <newsItem guid="urn:shiomi:a1" version="2" standard="NewsML-G2" standardversion="2.35">
      <itemMeta>
        <itemClass qcode="ninat:text"/>
        <versionCreated>2026-01-12T09:00:00+09:00</versionCreated>
        <embargoed>2099-01-31T00:00:00Z</embargoed>
        <pubStatus qcode="stat:usable"/>
      </itemMeta>
      <contentMeta>
        <urgency>2</urgency>
        <headline role="hlrole:short">発電所が停止</headline>
        <headline>髙﨑市でⅢ号機①が停止</headline>
      </contentMeta>
      <contentSet>
        <inlineXML contenttype="application/xhtml+xml">
          <html xmlns="http://www.w3.org/1999/xhtml">
            <head><title>発電所</title></head>
            <body><h1>髙﨑市でⅢ号機①が停止</h1><p>髙﨑市の発電所で12日、Ⅲ号機①が止まった。</p><p>けが人はなく、A&amp;B社が原因を調べている。</p></body>
          </html>
        </inlineXML>
      </contentSet>
    </newsItem>
    <newsItem guid="urn:shiomi:photo">
      <itemMeta><itemClass qcode="ninat:picture"/></itemMeta>
      <contentMeta><description role="drol:caption">止まった発電所</description></contentMeta>
      <contentSet><remoteContent href="photo.jpg"/></contentSet>
    </newsItem>
  </itemSet>
</newsMessage>
