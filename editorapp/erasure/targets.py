"""The articles of one erasure, read before their texts go."""

from collections.abc import Collection

from editorapp.articles.mentions import Mentions
from editorapp.articles.models import Article, Revision
from summarizer.models.fingerprints import fingerprint


class Targets:
    """Those of the articles that are not erased yet, and what their copies are known by."""

    def __init__(self, article_ids: Collection[int]) -> None:
        self.articles = list(Article.objects.filter(pk__in=article_ids, erased_at=None))
        self.ids = [article.pk for article in self.articles]
        self.keys = {article.key for article in self.articles}
        revisions = list(Revision.objects.filter(article__in=self.ids).defer("search_text"))
        self.revision_ids = {revision.pk for revision in revisions}
        self.fingerprints_by_checksum = {one.checksum: fingerprint(one.body) for one in revisions}
        self.fingerprints = set(self.fingerprints_by_checksum.values())
        self.mentions = Mentions(self.keys, (text for one in revisions for text in one.content))
