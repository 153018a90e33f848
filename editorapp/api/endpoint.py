"""What every call goes through: its token, rate, role, input and errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle
from rest_framework.views import APIView

from editorapp.api import limits, tokens
from editorapp.api.bodies import JSON, file_body, json_body
from editorapp.api.errors import ApiError, explained, invalid
from editorapp.api.models import ApiToken
from editorapp.api.shapes import Input, Output
from editorapp.core.roles import Ability, Role, abilities_of

Handler = Callable[..., Any]


class BearerAuthentication(BaseAuthentication):
    """A session never counts, so no other site can make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            problem = "Send an API token, as `Authorization: Bearer …`. An admin can make one."
            raise ApiError("unauthenticated", problem)
        if (token := tokens.use(secret.strip())) is None:
            problem = "The token is unknown or revoked, or its account has been deactivated."
            raise ApiError("unauthenticated", problem)
        return token.user, token


class TokenThrottle(SimpleRateThrottle):
    cache = LocMemCache("api-rates", {})
    rate = f"{limits.CALLS_A_MINUTE}/minute"

    def get_cache_key(self, request: Request, view: APIView) -> str:
        return cast("ApiToken", request.auth).digest


@dataclass(frozen=True)
class Call:
    """One method at one address. It checks requests, and the schema is written from it.

    As a decorator, it hands the method its checked `query` and `body`, and gives the result the
    shape of `gives`.
    """

    name: str
    gives: type[Output] | str
    """A shape, or the media type of a download."""
    needs: Ability | None = None
    query: type[Input] = Input
    body: type[Input] | type[bytes] | None = None
    most: int = 0
    """The body may also be a list of so many."""
    errors: tuple[str, ...] = ()
    """Codes besides those that any call, or any body, may bring."""

    def __call__(self, method: Handler) -> Handler:
        @wraps(method)
        def handle(view: APIView, request: Request, **path: Any) -> HttpResponseBase:
            if self.needs:
                require(request, self.needs)
            if not _accepts(request, self.media_type):
                raise ApiError("not_acceptable", f"This call gives only {self.media_type}.")
            query = self._query(request)
            given = {} if self.query is Input else {"query": query}
            if self.body:
                given["body"] = self._body(request._request, self.body)
            result = method(view, request, **path, **given)
            if isinstance(self.gives, str):
                return cast("HttpResponseBase", result)
            return JsonResponse(self.gives(result).data, json_dumps_params={"ensure_ascii": False})

        handle.call = self  # type: ignore[attr-defined]
        return handle

    @property
    def media_type(self) -> str:
        return self.gives if isinstance(self.gives, str) else JSON

    def _query(self, request: HttpRequest) -> Any:
        if repeated := [name for name, values in request.GET.lists() if len(values) > 1]:
            raise invalid(dict.fromkeys(repeated, "Give this parameter only once."))
        return _checked(self.query(data=request.GET.dict()))

    def _body(self, request: HttpRequest, shape: type[Input] | type[bytes]) -> Any:
        if not issubclass(shape, Input):
            return file_body(request)
        data = json_body(request)
        if not (self.most and isinstance(data, list)):
            return _checked(shape(data=data))
        if len(data) > self.most:
            raise invalid({"": f"The list has {len(data):,} items, and the limit is {self.most}."})
        return _checked(shape(data=data, many=True))


class Endpoint(APIView):
    authentication_classes = (BearerAuthentication,)
    throttle_classes = (TokenThrottle,)
    http_method_names = ["get", "head", "post"]  # noqa: RUF012

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """DRF's own also negotiates, where each call here has one media type."""
        translation.activate("en")
        self.perform_authentication(request)
        self.check_throttles(request)

    def throttled(self, request: Request, wait: float) -> Any:
        problem = f"A token may make {limits.CALLS_A_MINUTE:,} calls a minute."
        raise ApiError("throttled", problem, retry_after=max(1, math.ceil(wait or 0)))

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, exceptions.MethodNotAllowed):
            allowed = ", ".join(self.allowed_methods)
            exc = ApiError("method_not_allowed", f"This address takes only {allowed}.")
        return explained(exc).response()

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


def require(request: HttpRequest, ability: Ability, what: str = "This call") -> None:
    if ability not in abilities_of(cast("User", request.user)):
        raise ApiError("forbidden", f"{what} needs a token whose account is {roles_with(ability)}.")


def roles_with(ability: Ability) -> str:
    *others, last = [role.value for role in Role if role in ability.value]
    names = f"{', '.join(others)} or {last}" if others else last
    return f"{'an' if names[0] in 'ae' else 'a'} {names}"


def _accepts(request: HttpRequest, media_type: str) -> bool:
    try:
        return not request.headers.get("Accept") or request.accepts(media_type)
    except (LookupError, ValueError):  # A parameter in an encoding that does not exist.
        return False


def _checked(serializer: Any) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
