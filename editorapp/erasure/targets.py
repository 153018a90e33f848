"""The articles of one erasure, read before their texts go."""

from django.db.models import QuerySet

from editorapp.articles.mentions import Mentions
from editorapp.articles.models import Article, ErasedText, Revision
from summarizer.models.fingerprints import fingerprint


class Targets:
    """Those of the articles that are not erased yet, and what their copies are known by."""

    def __init__(self, articles: QuerySet[Article]) -> None:
        self.articles = list(articles.filter(erased_at=None))
        self.ids = [article.pk for article in self.articles]
        keys = {article.pk: article.key for article in self.articles}
        self.keys = set(keys.values())
        revisions = list(Revision.objects.filter(article__in=self.ids).defer("search_text"))
        self.revision_ids = {revision.pk for revision in revisions}
        self.hashes = {
            one.checksum: ErasedText(
                checksum=one.checksum, fingerprint=fingerprint(one.body), key=keys[one.article_id]
            )
            for one in revisions
        }
        self.fingerprints = {one.fingerprint for one in self.hashes.values()}
        self.texts = [text for one in revisions for text in one.content]
        self.mentions = Mentions(self.keys, self.texts)
