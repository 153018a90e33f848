"""Every field that can hold free text must say here what an erasure does with it."""

from django.apps import apps
from django.db import models

ERASED = """
articles.Article url section former_sections summary_text
articles.Revision title body search_text
articles.Dispatch wording embargo_line
drafting.Draft text
drafting.DraftJob error
drafting.HelpRequest error text words answers
drafting.TextRequest error title body answers
drafting.VerifyRequest error title body answers texts
desk.Claim skip_note review_note
desk.Edit text warned_words
desk.MeaningCheck error text findings
desk.Summary text withdrawal_reason
studies.Judgement text
learning.ArchivedArticle title body summaries fingerprint
learning.ModelTrial articles drafts figures
learning.Run verdict
sources.Upload skipped names preview faults left_out
sources.UploadChunk data
sources.Source skipped error_detail error_details
"""
KEPT_AS_THE_MANUAL_SAYS = """
articles.Article key
articles.Revision checksum
articles.ErasedText checksum fingerprint key
audit.AuditEntry subject
delivery.Delivery article_key
sources.PolledItem sent_id key checksum
drafting.ModelVersion manifest weights
desk.Preferences equivalents spellings
studies.Study instructions consent
sessions.Session session_data
"""
NEVER_FROM_AN_ARTICLE = """
admin.LogEntry object_id object_repr change_message
auth.Permission name codename
auth.Group name
auth.User password username first_name last_name email
contenttypes.ContentType app_label model
sessions.Session session_key
jobs.Worker name device queues details
audit.AuditEntry username detail
articles.Revision language
articles.StatusWord word
drafting.ModelServer encrypted_key fault
drafting.ModelVersion name checksum language kind base fault
drafting.VerifierVersion name manifest weights
drafting.Slot name language
drafting.Draft settings
drafting.TextRequest language rule form model_name
desk.Claim allowed_help
desk.Edit stamp
desk.ChosenSection name
desk.FeedToken name digest
delivery.Webhook shown_url encrypted_url name encrypted_secret
delivery.Delivery error reason slot_name detail
studies.Study name allowed_help left_out
studies.Condition name
studies.Participant pseudonym consented_to
learning.Archive name checksum
learning.ModelDownload error source name language fault
learning.ModelTrial error rule fault
learning.Run error device counts curves
sources.Upload error format counts checksum set_apart
sources.Source error shown_url encrypted_url format counts name etag last_modified checksum
sources.Origin name address
api.ApiToken name digest
accounts.LoginAttempt key
"""
FREE_TEXT = (models.CharField, models.TextField, models.JSONField, models.BinaryField)


def test_every_text_field_is_classified():
    """If a new field can hold an article's words, erase it, and fill it in test_erasing.py."""
    lines = (ERASED + KEPT_AS_THE_MANUAL_SAYS + NEVER_FROM_AN_ARTICLE).splitlines()
    rows = filter(None, map(str.split, lines))
    classified = [f"{model}.{name}" for model, *names in rows for name in names]
    found = [
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, FREE_TEXT) and not field.choices and field.name != "worker"
    ]
    assert sorted(found) == sorted(classified)
