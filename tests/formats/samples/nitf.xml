<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE nitf SYSTEM "nitf-3-4.dtd">
<nitf>
  <head>
    <title>発電所</title>
    <docdata management-status="embargoed">
      <doc-id id-string="a1"/>
      <urgency ed-urg="1"/>
      <date.issue norm="20260112T090000"/>
      <date.release norm="20990131T000000Z"/>
      <du-key key="plant" version="2"/>
    </docdata>
  </head>
  <body>
    <body.head><hedline><hl1>髙﨑市でⅢ号機①が停止</hl1></hedline><byline>汐見新聞</byline></body.head>
    <body.content>
      <block>
        <p><location><city>髙﨑市</city></location>の発電所で12日、Ⅲ号機①が止まった。</p>
        <media media-type="image"><media-caption>止まった発電所</media-caption></media>
        <p>けが人はなく、A&amp;B社が原因を調べている。</p>
      </block>
    </body.content>
    <body.end><tagline>（了）</tagline></body.end>
  </body>
</nitf>
