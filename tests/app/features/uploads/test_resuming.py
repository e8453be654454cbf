"""static/upload.js in Chromium, against a real server."""

import random
import shutil

from playwright.sync_api import sync_playwright

from tests.processes import free_port, wait_until

START = """async () => {
  const { upload } = await import("/static/upload.js");
  const [file] = document.querySelector("#chosen").files;
  window.result = upload(file, { title: "Zé", channel: "" }).done;
}"""


def test_an_upload_carries_on_after_the_server_restarts(start_server, tmp_path):
    content = random.Random(0).randbytes(20_000_000)
    (tmp_path / "show.ts").write_bytes(content)
    data = tmp_path / "data"

    with start_server("--no-worker", data=data, port=free_port()) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        server.sign_in(page)
        page.evaluate("""document.body.innerHTML = '<input id="chosen" type="file">'""")
        page.set_input_files("#chosen", tmp_path / "show.ts")
        offsets = []
        page.on("request", lambda request: offsets.append(int(request.headers.get("upload-offset", 0))))
        network = page.context.new_cdp_session(page)

        def throttle(bytes_a_second):
            conditions = {"offline": False, "latency": 0, "downloadThroughput": -1}
            network.send(
                "Network.emulateNetworkConditions", conditions | {"uploadThroughput": bytes_a_second}
            )

        network.send("Network.enable")
        throttle(300_000)
        page.evaluate(START)
        wait_until(lambda: any(path.stat().st_size for path in data.glob("tmp/resumable/*/data")))
        server.__exit__()
        throttle(-1)
        server.__enter__()
        show = server.api.get(f"/api/v1/shows/{page.evaluate('window.result')['showId']}").json()

    assert (show["title"], show["channel"], show["filename"]) == ("Zé", None, "show.ts")
    assert [path.read_bytes() == content for path in data.glob("shows/*")] == [True]
    assert max(offsets) > 0
