<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE NewsML PUBLIC "urn:newsml:iptc.org:20031010:NewsMLv1.2.dtd:1" "./NewsML_1.2.dtd" [
  <!ENTITY % content SYSTEM "content.dtd">
  %content;
]>
<NewsML>
  <NewsEnvelope><DateAndTime>20260112T090005+0900</DateAndTime></NewsEnvelope>
  <NewsItem>
    <Identification>
      <NewsIdentifier>
        <ProviderId>shiomi.example</ProviderId>
        <DateId>20260112</DateId>
        <NewsItemId>a1</NewsItemId>
        <RevisionId PreviousRevision="1" Update="N">2</RevisionId>
        <PublicIdentifier>urn:newsml:shiomi.example:20260112:a1:2</PublicIdentifier>
      </NewsIdentifier>
    </Identification>
    <NewsManagement>
      <NewsItemType FormalName="News"/>
      <FirstCreated>20260112T080000+0900</FirstCreated>
      <ThisRevisionCreated>20260112T090000+0900</ThisRevisionCreated>
      <Status FormalName="Embargoed"/>
      <StatusWillChange>
        <FutureStatus FormalName="Usable"/>
        <DateAndTime>20990131T090000+0900</DateAndTime>
      </StatusWillChange>
      <Urgency FormalName="2"/>
    </NewsManagement>
    <NewsComponent>
      <NewsLines><HeadLine>髙﨑市でⅢ号機①が停止</HeadLine></NewsLines>
      <NewsComponent>
        <ContentItem>
          <MediaType FormalName="Text"/>
          <DataContent>
            <Content>
              <Data>
　髙﨑市の発電所で12日、Ⅲ号機①が止まった。
　けが人はなく、A&amp;B社が原因を調べている。
              </Data>
            </Content>
          </DataContent>
        </ContentItem>
      </NewsComponent>
      <NewsComponent>
        <NewsComponent>
          <Role FormalName="Caption"/>
          <ContentItem><MediaType FormalName="Text"/><DataContent>止まった発電所</DataContent></ContentItem>
        </NewsComponent>
        <NewsComponent>
          <Role FormalName="Main"/>
          <ContentItem Href="photo.jpg"><MediaType FormalName="Photo"/></ContentItem>
        </NewsComponent>
      </NewsComponent>
    </NewsComponent>
  </NewsItem>
</NewsML>
