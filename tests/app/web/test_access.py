"""Every route, as a stranger and as each role. What differs from the rule has to be listed here."""

import re

import pytest

from app.web.access import READS
from app.web.application import route_table

EXCEPTIONS = {
    None: [r"GET /healthz", r"\w+ /login.*", r"GET /share/{token}.*", r"GET /feeds/{token}.atom"],
    "viewer": [
        r"\w+ (/sign-out|/account/.*|/api/v1/(me/|tokens).*)",
        r"\w+ (?!/alerts).*/(feeds|feeds/{feed_id}|reels|voice-searches|searches|searches/{search_id})",
    ],
    "editor": [r"GET /shows/upload", r"GET /speakers/new", r"HEAD /api/v1/uploads/{key}"],
    "admin": [
        r"\w+ (/api/v1)?/(users|audit|alerts).*",
        r"DELETE /api/v1/reports/frozen/{report_id}",
        r"PUT /api/v1/reviews/threshold",
        r"GET /words|PUT /api/v1/words|POST /api/v1/words/backlog",
    ],
}
RANKS = list(EXCEPTIONS)
ROUTES = sorted({f"{method} {path}" for path, methods, _ in route_table() for method in methods})


def least_role(route):
    for role, patterns in EXCEPTIONS.items():
        if any(re.fullmatch(pattern, route) for pattern in patterns):
            return role
    return "viewer" if route.startswith(READS) else "editor"


def call(client, route, **options):
    method, path = route.split()
    return client.request(method, re.sub(r"\{.*?\}", "999", path), follow_redirects=False, **options)


@pytest.mark.parametrize("role", RANKS)
def test_every_route_admits_exactly_its_roles(client_as, role):
    client = client_as(role)
    wrong = {}
    for route in [*ROUTES, "GET /openapi.json"]:
        answer = call(client, route)
        refused = answer.status_code in (401, 403) and answer.headers["content-type"] == "application/json"
        if refused != (RANKS.index(role) < RANKS.index(least_role(route))) or answer.status_code >= 500:
            wrong[route] = answer.status_code
    assert wrong == {}


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://example.org"}])
def test_every_cross_site_write_is_refused(client, headers):
    writes = [route for route in ROUTES if not route.startswith(READS)]
    assert {call(client, route, headers=headers).status_code for route in writes} == {403}


def test_a_strangers_body_is_never_read(client_as):
    def body():
        raise AssertionError("the body was read")
        yield

    assert client_as(None).post("/api/v1/shows", content=body()).status_code == 401


def test_a_browser_is_sent_to_sign_in_and_back(client_as):
    page = client_as(None).get("/jobs?status=failed", headers={"Accept": "text/html"})
    assert 'name="next" value="/jobs?status=failed"' in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("method", "url", "options", "status"),
    [
        ("GET", "/api/v1/nothing", {}, 404),
        ("PUT", "/api/v1/jobs", {}, 405),
        ("GET", f"/api/v1/jobs/{10**30}", {}, 422),
        ("GET", "/api/v1/jobs?kind=a%00", {}, 422),
        ("GET", "/api/v1/jobs?cursor=e30", {}, 422),
        ("POST", "/api/v1/users", {"json": {"name": "a\0"}}, 422),
        ("POST", "/api/v1/users", {"content": "{", "headers": {"Content-Type": "application/json"}}, 422),
        ("POST", "/api/v1/users", {"content": bytes(26 * 2**20)}, 413),
        ("POST", "/api/v1/users", {"content": [bytes(2**20)] * 26}, 413),
    ],
)
def test_every_error_has_one_shape(client, method, url, options, status):
    answer = client.request(method, url, **options)
    assert answer.status_code == status
    assert set(answer.json()["error"]) == {"code", "message", "fields"}


def test_the_api_docs_need_nothing_from_outside(client):
    addresses = re.findall(r'(?:src|href)="(?!data:)(.*?)"', client.get("/docs").text)
    assert addresses
    assert all(address.startswith("/static/") and client.get(address).is_success for address in addresses)
