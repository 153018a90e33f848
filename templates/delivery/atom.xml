<?xml version='1.0' encoding='utf-8'?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0" xmlns:tanzaku="urn:tanzaku:feed:1" xml:lang="{{ feed.slot.language }}">
  <id>{{ id }}</id>
  <title>{{ feed.title }}</title>
  <updated>{{ updated }}</updated>
  <author><name>Tanzaku</name></author>
  <link rel="self" type="application/atom+xml" href="{{ feed.url }}" />
  {% if feed.next_url %}<link rel="next" href="{{ feed.next_url }}" />{% endif %}
  {% for urn, item in removed.items %}<at:deleted-entry ref="{{ urn }}" when="{{ item.date_removed }}">
    <tanzaku:article>{{ item.id }}</tanzaku:article>
  </at:deleted-entry>{% endfor %}
  {% for urn, item in entries.items %}<entry>
    <id>{{ urn }}</id>
    <title>{{ item.content_text }}</title>
    <content>{{ item.content_text }}</content>
    {% if item.url %}<link rel="alternate" href="{{ item.url }}" />{% endif %}
    <published>{{ item.date_published }}</published>
    <updated>{{ item.date_modified }}</updated>
    <tanzaku:article>{{ item.id }}</tanzaku:article>
    {% if item.section %}<tanzaku:section>{{ item.section }}</tanzaku:section>{% endif %}
    {% for tag in item.tags %}<category term="{{ tag }}" />{% endfor %}
  </entry>{% endfor %}
</feed>
