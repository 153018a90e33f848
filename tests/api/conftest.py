"""A caller that holds every answer, in every test, to the published schema."""

import copy
import json
import re
from functools import cache

import pytest
from django.contrib.auth.models import User
from django.test import Client
from jsonschema import Draft202012Validator

from editorapp.api import tokens
from editorapp.api.schema import document
from editorapp.core.roles import set_roles


@cache
def closed_components():
    """The schema leaves room for new fields. Today's answers must have none that it lacks."""
    components = copy.deepcopy(document()["components"])
    for shape in components["schemas"].values():
        shape["additionalProperties"] = False
    return components


def check(method, path, response):
    assert not 300 <= response.status_code < 400
    media_type = response.get("Content-Type", "").partition(";")[0]
    operations = [
        methods[method]
        for pattern, methods in document()["paths"].items()
        if method in methods and re.fullmatch(pattern.replace("{id}", "[^\0]+"), path)
    ]
    if operations:
        described = operations[0]["responses"][str(response.status_code)]
        if response.status_code == 204:
            return
        schema = described["content"][media_type]["schema"]
        assert ("Retry-After" in described.get("headers", ())) == ("Retry-After" in response)
        assert response.status_code == 200 or f"`{response.json()['code']}`" in str(described)
    else:
        schema = {"$ref": "#/components/schemas/Error"}
    if not response.streaming:
        validator = Draft202012Validator(schema | {"components": closed_components()})
        validator.validate(response.json())


class Caller:
    def __init__(self, user):
        self.user = user
        self.token = tokens.issue(user.username, user)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    def call(self, method, address, data=b"", content_type="application/json", **headers):
        address = address if address.startswith(("/", "http")) else f"/api/v1/{address}"
        response = self.client.generic(method.upper(), address, data, content_type, headers=headers)
        check(method, response.wsgi_request.path, response)
        return response

    def get(self, address, **headers):
        return self.call("get", address, **headers)

    def post(self, address, data=None):
        return self.call("post", address, b"" if data is None else json.dumps(data))

    def results(self, address, field=None):
        """Of all pages."""
        found = []
        while address:
            page = self.get(address).json()
            found, address = found + page["results"], page["next"]
        return [row[field] for row in found] if field else found


def refusal(response):
    return response.status_code, response.json()["code"]


@pytest.fixture
def caller(slots):
    @cache
    def with_role(role):
        user = User.objects.create_user(f"{role}-program")
        set_roles(user, [role])
        return Caller(user)

    return with_role


@pytest.fixture
def cms(caller):
    return caller("chief")


@pytest.fixture
def admin(caller):
    return caller("admin")
