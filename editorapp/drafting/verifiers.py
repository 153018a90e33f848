"""Which verifiers there are, and whether one is ready."""

from django.conf import settings

from editorapp.drafting.models import VerifierVersion, Worker
from summarizer.verifier.adapter import Adapter


def store(adapter: Adapter) -> int:
    """Keep the adapter, or mend its copy, so that a study can go on with it after an upgrade."""
    files = {"manifest": adapter.manifest_json, "weights": adapter.weights}
    if not (stored := VerifierVersion.objects.filter(name=adapter.version)).update(**files):
        VerifierVersion.objects.get_or_create(name=adapter.version, defaults=files)
    return stored.values_list("pk", flat=True).get()


def adapter_of(verifier_id: int) -> Adapter:
    version = VerifierVersion.objects.get(pk=verifier_id)
    return Adapter.parse(bytes(version.manifest), bytes(version.weights), version.name)


def is_on() -> bool:
    return settings.TANZAKU_VERIFIER is not None


def ready() -> int | None:
    """Return the id of the verifier that a living worker has loaded, if any."""
    if not is_on():
        return None
    loaded = Worker.alive().exclude(verifier=None).order_by("-verifier")
    return loaded.values_list("verifier", flat=True).first()
