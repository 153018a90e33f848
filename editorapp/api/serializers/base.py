"""What all of the API's serializers share."""

from typing import Any

from rest_framework import serializers

from editorapp.api.errors import CODES
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.language import Language

LANGUAGES = [language.value for language in Language]
RULES = [rule.value for rule in Rule]
FORMS = [form.value for form in Form]


class StrictSerializer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse unknown names: a misspelt `embargo` must not pass in silence."""
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            problem = f"This name is unknown. The call takes: {', '.join(self.fields) or 'none'}."
            raise serializers.ValidationError({name: [problem] for name in unknown[:10]})
        return super().to_internal_value(data)


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.ChoiceField(list(CODES), help_text="For programs.")
    detail = serializers.CharField(help_text="For people. Its wording may change.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(),
        help_text="What is wrong, by field or parameter. `2.body` is that of a list's third item.",
    )
