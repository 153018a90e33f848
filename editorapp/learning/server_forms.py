"""Adding and changing a model server."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from editorapp.drafting import languages
from editorapp.drafting.models import ModelServer
from editorapp.drafting.servers import Access
from summarizer.models.served import RANGES, ServerSettings, SettingError
from summarizer.text.language import Language

_SETTINGS = ("model", "base_url", "prompt", *RANGES)


def _number_field(name: str, label: Any) -> forms.IntegerField:
    low, high = RANGES[name]
    default = getattr(ServerSettings, name)
    return forms.IntegerField(label=label, min_value=low, max_value=high, initial=default)


class _AddressInput(forms.TextInput):
    def format_value(self, value: Any) -> str | None:
        """Show no address that has a password or a query, which may be a key."""
        return None if set("@?#") & set(value or "") else super().format_value(value)


class NewServerForm(forms.Form):
    settings: ServerSettings
    """What a valid form describes."""

    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("For pages and exports."))
    base_url = forms.CharField(
        label=_("Server’s address"),
        max_length=500,
        widget=_AddressInput,
        help_text=_("As the workers reach it, such as http://localhost:11434/v1."),
    )
    model = forms.CharField(label=_("Model’s name on the server"), max_length=200)
    language = forms.ChoiceField(label=_("Language"), choices=languages.NAMES)
    key = forms.RegexField(
        r"\A[!-~]+\Z",
        label=_("API key"),
        max_length=4000,
        strip=True,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("If the server needs one. It is stored encrypted, and never shown."),
        error_messages={"invalid": _("A key has only ASCII characters, and no spaces.")},
    )
    uses_worker_key = forms.BooleanField(
        label=_("Use each worker’s OPENAI_API_KEY instead"), required=False
    )
    removes_key = forms.BooleanField(label=_("Remove the stored key"), required=False)
    may_receive_held = forms.BooleanField(
        label=_("Send embargoed, withheld and cancelled articles to this server too"),
        required=False,
    )
    prompt = forms.CharField(
        label=_("Prompt"),
        max_length=20_000,
        required=False,
        widget=forms.Textarea({"rows": 7}),
        help_text=_(
            "Leave it empty for the usual one. It must have {limit}, and may have {form}, {rule} "
            "and {house_words}. The article and examples are sent after it."
        ),
    )
    candidates = _number_field("candidates", _("Candidates for each draft"))
    timeout = _number_field("timeout", _("Seconds to wait for an answer"))
    concurrency = _number_field("concurrency", _("Requests at a time, for each worker"))
    max_tokens = _number_field("max_tokens", _("Longest answer, in tokens"))

    def __init__(self, data: QueryDict | None, *, has_key: bool = False, **options: Any) -> None:
        super().__init__(data, **options)
        if not has_key:
            del self.fields["removes_key"]

    @property
    def access(self) -> Access:
        data = self.cleaned_data
        key = data["key"] or ("" if data.get("removes_key") else None)
        return Access(key, data["uses_worker_key"], data["may_receive_held"])

    def clean_prompt(self) -> str:
        return "\n".join(self.cleaned_data["prompt"].splitlines())

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("key") and data["uses_worker_key"]:
            self.add_error("key", _("Give a key or use the workers’, not both."))
        if all(name in data for name in (*_SETTINGS, "language")):
            values = {name: data[name] for name in _SETTINGS}
            try:
                self.settings = ServerSettings(language=Language(data["language"]), **values)
            except SettingError as error:
                self.add_error(error.field, str(error))

    def ask_for_key_again(self) -> None:
        """Say that a typed key is gone, since a page that shows errors does not hold it."""
        if self.is_bound and self.cleaned_data.get("key"):
            self.add_error("key", _("Type the key again."))


class ServerForm(NewServerForm):
    def __init__(self, data: QueryDict | None, settings: ServerSettings, server: ModelServer):
        initial = asdict(settings) | {
            "uses_worker_key": server.uses_worker_key,
            "may_receive_held": server.may_receive_held,
        }
        super().__init__(data, has_key=bool(server.encrypted_key), initial=initial)
        del self.fields["name"]
        self.fields["language"].disabled = True
        if server.encrypted_key:
            self.fields["key"].help_text = _("A key is stored. Leave this empty to keep it.")

    @property
    def is_moved(self) -> bool:
        return "base_url" in self.changed_data

    def clean(self) -> None:
        super().clean()
        keeps_key = "removes_key" in self.fields and not self.errors and self.access.key is None
        if keeps_key and self.is_moved and not self.access.uses_worker_key:
            message = _("The stored key is not sent to a new address. Type it again, or remove it.")
            self.add_error("key", message)
