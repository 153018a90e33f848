"""Which verifiers there are, and whether one is ready."""

from django.conf import settings

from editorapp.core.locks import exclusive
from editorapp.drafting.models import VerifierVersion
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from summarizer.verifier.adapter import Adapter


@exclusive("verifiers")
def store(adapter: Adapter) -> int:
    """Keep the adapter, or mend its copy, so that a study can go on with it after an upgrade."""
    files = {"manifest": adapter.manifest_json, "weights": adapter.weights}
    stored = VerifierVersion.objects.filter(name=adapter.version)
    if not stored.update(**files):
        VerifierVersion.objects.create(name=adapter.version, **files)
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
    reports = Worker.alive(Queue.VERIFY).values_list("details", flat=True)
    return max(filter(None, (report.get("verifier_id") for report in reports)), default=None)
