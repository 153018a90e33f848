"""The feeds, for whoever has a token."""

from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.encoding import escape_uri_path
from django.utils.http import urlencode
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page, require_safe

from editorapp.articles.placements import parse_section
from editorapp.delivery.feeds import Feed, as_atom, as_json
from editorapp.desk import tokens
from editorapp.desk.models import Summary
from editorapp.desk.publishing import corrected_ids, outgoing
from editorapp.drafting.models import Slot

PAGE_SIZE = 100


@login_not_required
@require_safe
@cache_control(private=True, no_cache=True)
@conditional_page
def feed(request: HttpRequest, name: str, kind: str) -> HttpResponse:
    scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
    if not tokens.is_valid(bearer if scheme.lower() == "bearer" else request.GET.get("token", "")):
        refusal = _error("Send a feed token, as `Authorization: Bearer …` or `?token=…`.", 401)
        refusal["WWW-Authenticate"] = "Bearer"
        return refusal
    if (slot := Slot.objects.filter(name=name).first()) is None:
        return _error("There is no slot of this name.", 404)
    page, stale = request.GET.get("page", "1"), request.GET.get("stale", "mark")
    if not (page.isdecimal() and len(page) < 8 and int(page)) or stale not in ("mark", "remove"):
        return _error("`page` is a number from 1, and `stale` is `mark` or `remove`.", 400)
    section = parse_section(request.GET.get("section", "")) or ""
    if request.GET.get("section") and not section:
        return _error("`section` is the name of one section.", 400)
    removes_stale = stale == "remove" or not slot.is_active
    found = _page(request, slot, section, int(page), removes_stale=removes_stale)
    if kind == "atom":
        return HttpResponse(as_atom(found), content_type="application/atom+xml; charset=utf-8")
    return JsonResponse(
        as_json(found),
        content_type="application/feed+json; charset=utf-8",
        json_dumps_params={"ensure_ascii": False},
    )


def _page(
    request: HttpRequest, slot: Slot, section: str, number: int, *, removes_stale: bool
) -> Feed:
    """Return a page in order of the latest change, so what has just gone stale is on the first."""
    current = outgoing().filter(slot=slot).select_related("article").order_by("-changed_at", "-pk")
    if section:
        has_left = Q(article__former_sections__contains=f"\n{section}\n")
        has_left |= Q(article__erased_at__isnull=False)  # Its sections are no longer known.
        current = current.filter(Q(article__section=section) | has_left)
    start = (number - 1) * PAGE_SIZE
    found = list(current[start : start + PAGE_SIZE + 1])  # One more tells if there is a next page.
    summaries = found[:PAGE_SIZE]
    removed = [s for s in summaries if _is_removed(s, section, removes_stale)]
    shown = sorted(set(summaries) - set(removed), key=lambda s: s.pk, reverse=True)
    query = request.GET.copy()
    query["page"] = str(number + 1)
    next_url = request.build_absolute_uri(f"?{query.urlencode()}")
    return Feed(
        slot,
        shown,
        removed,
        url=_own_url(request),
        next_url=next_url if len(found) > PAGE_SIZE else None,
        corrected=corrected_ids(shown),
        section=section,
    )


def _is_removed(summary: Summary, section: str, removes_stale: bool) -> bool:
    if section and summary.article.section != section:
        return True
    return bool(summary.withdrawn_at or summary.hold or (removes_stale and summary.stale_at))


def _own_url(request: HttpRequest) -> str:
    """Return the page's address without its token, since readers store and show it."""
    query = urlencode(
        {name: request.GET[name] for name in ("page", "stale", "section") if name in request.GET}
    )
    url = request.build_absolute_uri(escape_uri_path(request.path))
    return f"{url}?{query}" if query else url


def _error(detail: str, status: int) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)
