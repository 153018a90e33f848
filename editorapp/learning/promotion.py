"""Which model the desk drafts with: promoting, choosing or assigning one, and going back."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.translation import gettext as _

from editorapp.audit import log
from editorapp.audit.models import Action, Agent
from editorapp.core.locks import exclusive
from editorapp.core.refusal import RefusalError
from editorapp.desk.drafts_ahead import order_for_queue
from editorapp.drafting import languages, orders, servers, versions
from editorapp.drafting.models import ModelServer, ModelVersion, Slot
from editorapp.learning.lineage import can_go_back_to, successor_ids
from editorapp.learning.models import Run, Schedule
from editorapp.learning.pruning import prune
from editorapp.learning.redrafting import redraft_unopened
from editorapp.learning.runs import runs_of
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language


@exclusive(versions.MODELS_LOCK)
def finish_run(
    run: Run, files: ModelFiles, verdict: dict[str, object], *, needs_admin: bool = False
) -> None:
    """Store the candidate and its verdict in one transaction, and promote it if that is allowed."""
    state = Run.State.REFUSED if verdict["objections"] else Run.State.PASSED
    if not run.finish(state, verdict=verdict):
        return
    name = f"{timezone.localdate(run.created_at)}-{files.checksum[:8]}"
    candidate = versions.add_version(files, name, run.parent_id)
    Run.objects.filter(pk=run.pk).update(candidate=candidate)
    run.refresh_from_db()
    if state == Run.State.PASSED:
        if parent := _parent_in_use(run):
            older = runs_of(parent).filter(state=Run.State.PASSED).exclude(pk=run.pk)
            older.update(state=Run.State.DECLINED)
            if Schedule.current().promotes_itself and not (needs_admin or _has_gone_back(parent)):
                promote(run)
        else:  # An admin went back meanwhile.
            decline(run)
    prune()


@exclusive(versions.MODELS_LOCK)
def promote(run: Run, actor: log.Actor = Agent.SCHEDULE) -> None:
    """Put the candidate wherever its parent is in use."""
    if not Run.objects.filter(pk=run.pk, state=Run.State.PASSED).update(state=Run.State.PROMOTED):
        raise RefusalError(_("Nothing was changed: that model is not waiting to be promoted."))
    if (parent := _parent_in_use(run)) is None:
        raise RefusalError(_("It was compared with a model that is no longer in use. Retrain."))
    candidate = ModelVersion.objects.without_files().get(runs=run)
    with _switching_to(candidate):
        versions.give_slots(candidate, parent.slots.all())
        if parent.is_current:
            versions.make_current(candidate)
    log.record(actor, Action.PROMOTED, candidate.name)


def decline(run: Run) -> None:
    if not Run.objects.filter(pk=run.pk, state=Run.State.PASSED).update(state=Run.State.DECLINED):
        raise RefusalError(_("Nothing was changed: that model is not waiting to be promoted."))


@exclusive(versions.MODELS_LOCK)
def go_back_to(version: ModelVersion) -> None:
    """Give a model back the places of those that followed it, and reject them."""
    version = ModelVersion.objects.without_files().get(pk=version.pk)
    if version.is_current:
        return
    if not (version.served_at or version.assigned_at):
        raise RefusalError(_("That model has never been in use, so only the gate can promote it."))
    if version.pruned_at:
        raise RefusalError(_("That model’s files have been removed."))
    if not can_go_back_to(version):
        raise RefusalError(_("No later version of it is in use. Assign it to a slot instead."))
    with _switching_to(version):
        _reject_successors(version)
        if version.served_at:
            versions.make_current(version)


def can_be_chosen(version: ModelVersion) -> bool:
    """Tell whether an admin may make it the default: an English model that no run has made."""
    is_retrained = version.parent_id and not version.server_id
    return version.language == Language.ENGLISH and not (version.is_current or is_retrained)


@exclusive(versions.MODELS_LOCK)
def choose(version: ModelVersion) -> None:
    version = ModelVersion.objects.without_files().get(pk=version.pk)
    if can_be_chosen(version):
        with _switching_to(version):
            if version.served_at:
                _reject_successors(version)
            versions.make_current(version)
    elif version.language == Language.ENGLISH:
        go_back_to(version)
    elif not version.is_current:
        raise RefusalError(_("Only an English model can be chosen without the gate."))


@exclusive(versions.MODELS_LOCK)
def assign(slot: Slot, version: ModelVersion | None) -> None:
    """Have the model draft for the slot, or with None the default of the slot's language."""
    if version and version.language != slot.language:
        raise RefusalError(_("That model is for another language than the slot."))
    if version and ModelVersion.objects.filter(pk=version.pk, pruned_at__isnull=False).exists():
        raise RefusalError(_("That model’s files have been removed."))
    with _switching_to(version):
        versions.give_slots(version, Slot.objects.filter(pk=slot.pk))


@exclusive(versions.MODELS_LOCK)
def change_server(
    version: ModelVersion, settings: ServerSettings, access: servers.Access
) -> ModelVersion:
    """Change a model on a server. If that makes a new version, it takes the old one's places."""
    version = ModelVersion.objects.without_files().get(pk=version.pk)
    with _switching_to(None):
        changed = servers.change(version, settings, access)
        if changed != version:
            versions.give_slots(changed, version.slots.all())
            if version.is_current:
                versions.make_current(changed)
    servers.end_outage(ModelServer.objects.get(versions=changed))  # Until a request fails again.
    return changed


def _parent_in_use(run: Run) -> ModelVersion | None:
    return ModelVersion.objects.in_use().without_files().filter(pk=run.parent_id or 0).first()


def _has_gone_back(version: ModelVersion) -> bool:
    """Tell whether an admin undid the last promotion. Much the same data would repeat its fault."""
    latest = runs_of(version).filter(state=Run.State.PROMOTED).order_by("pk").last()
    return latest is not None and latest.candidate_id != version.pk


def _reject_successors(version: ModelVersion) -> None:
    successors = successor_ids(version)
    ModelVersion.objects.filter(pk__in=successors).update(is_rejected=True)
    versions.give_slots(version, Slot.objects.filter(model_version__in=successors))


@contextmanager
def _switching_to(version: ModelVersion | None) -> Iterator[None]:
    """Refuse a damaged model. After the block, redraft for each slot whose model it changed."""
    if version:
        try:
            versions.files_of(version.pk)
        except InputError as error:
            raise RefusalError(_("That model is damaged: %(fault)s") % {"fault": error}) from error
        ModelVersion.objects.filter(pk=version.pk).update(fault="")
    before = _models_by_slot()
    yield
    passed = Run.objects.filter(state=Run.State.PASSED)
    passed.exclude(parent__in=ModelVersion.objects.in_use()).update(state=Run.State.DECLINED)
    order_for_queue()  # It may lock articles, so it goes before any job row is changed.
    for slot, version_id in _models_by_slot().items():
        if version_id not in (None, before.get(slot)):
            if before.get(slot) is None:
                orders.retry(orders.failed_jobs().filter(recipe=None, slot=slot))
            redraft_unopened(slot)


def _models_by_slot() -> dict[Slot, int | None]:
    defaults = dict(ModelVersion.objects.filter(is_current=True).values_list("language", "pk"))
    slots = languages.active_slots()
    return {slot: slot.model_version_id or defaults.get(slot.language) for slot in slots}
