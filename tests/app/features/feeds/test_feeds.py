from xml.etree import ElementTree

from tests.airings import AWKWARD_NAME, air, enrol

ATOM = {"": "http://www.w3.org/2005/Atom"}


def texts(response, path):
    return [element.text for element in ElementTree.fromstring(response.content).findall(path, ATOM)]


def test_a_feed_lists_each_appearance_once_as_text(client, client_as):
    ze, ana = enrol(AWKWARD_NAME), enrol("Ana")
    air([(ze, 0, 5, "named"), (ze, 9, 12, "confirmed")], "2024-05-01T20:00Z", title="Old\x01")
    newest = air([(ze, 0, 5, "named")], "2024-05-02T20:00Z", title="New")
    air([(ze, 0, 5, "suggested"), (ana, 5, 9, "named")])
    url = client.post(f"/api/v1/speakers/{ze}/feeds").json()["url"]
    feed = client_as(None).get(url)
    assert feed.headers["content-type"].startswith("application/atom+xml")
    assert texts(feed, "entry/title") == [f"{AWKWARD_NAME} in New", f"{AWKWARD_NAME} in Old"]
    assert "8 s in 2 segments" in texts(feed, "entry/summary")[1]
    client.patch(f"/api/v1/shows/{newest}", json={"title": "Renamed"})
    assert texts(client_as(None).get(url), "entry/id") == texts(feed, "entry/id")


def test_a_feed_token_opens_nothing_else_and_can_be_revoked(client_as):
    ana, viewer, stranger = enrol("Ana"), client_as("viewer"), client_as(None)
    feed = viewer.post(f"/api/v1/speakers/{ana}/feeds").json()
    token = feed["url"].rpartition("/")[2].removesuffix(".atom")
    assert stranger.get("/api/v1/speakers", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert stranger.get(f"/share/{token}").status_code == 404
    assert (
        token
        not in viewer.get(f"/api/v1/speakers/{ana}/feeds").text + viewer.get(f"/speakers/{ana}/feeds").text
    )
    assert client_as("editor").delete(f"/api/v1/feeds/{feed['id']}").status_code == 404
    assert stranger.get(feed["url"]).status_code == 200
    viewer.delete(f"/api/v1/feeds/{feed['id']}").raise_for_status()
    assert stranger.get(feed["url"]).status_code == 404


def test_a_feed_follows_a_merge(client):
    ana, twin = enrol("Ana"), enrol("Anna")
    url = client.post(f"/api/v1/speakers/{twin}/feeds").json()["url"]
    client.post(f"/api/v1/speakers/{ana}/merge", json={"source_id": twin}).raise_for_status()
    assert texts(client.get(url), "title") == ["Ana"]
