from django.urls import path

from editorapp.settings_pages import (
    audit_log,
    feed_tokens,
    preferences,
    slots,
    status_words,
    webhooks,
)

urlpatterns = [
    path("settings/", preferences.workflow, name="workflow"),
    path("settings/log/", audit_log.audit_log, name="audit_log"),
    path("settings/words/", preferences.words, name="words"),
    path("settings/statuses/", status_words.status_words, name="status_words"),
    path("settings/statuses/<id:pk>/forget/", status_words.forget, name="forget_status_word"),
    path("settings/slots/", slots.slots, name="slots"),
    path("settings/slots/<id:pk>/", slots.edit_slot, name="slot"),
    path("settings/feeds/", feed_tokens.feed_tokens, name="feeds"),
    path("settings/feeds/<id:pk>/revoke/", feed_tokens.revoke, name="revoke"),
    path("settings/webhooks/", webhooks.webhooks, name="webhooks"),
    path("settings/webhooks/<id:pk>/", webhooks.deliveries, name="webhook"),
    path("settings/webhooks/<id:pk>/change/", webhooks.change, name="change_webhook"),
]
