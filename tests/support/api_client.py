"""An in-process client for the REST API."""

from django.test import Client

from annotation.models import ApiToken

API_ROOT = "/api/v1/"


class ApiClient:
    """Sends requests with a new API token of `user`. Paths are relative to `API_ROOT`."""

    def __init__(self, user):
        self.user = user
        self.headers = {"Authorization": f"Bearer {ApiToken.objects.issue_token(user, 'platform')}"}
        self.client = Client(enforce_csrf_checks=True, headers=self.headers)

    def get(self, path, **parameters):
        return self.client.get(f"{API_ROOT}{path}", parameters)

    def post(self, path, body=None, /, **fields):
        return self.client.post(API_ROOT + path, body or fields, content_type="application/json")
