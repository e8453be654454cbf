"""Local stand-ins for the far end of an alert: an HTTP server and a mail server.

with HttpReceiver() as hook, MailReceiver() as mail:
    ...  # add hook.url as a webhook, hook.chat_url and mail.url as Apprise destinations
    [request] = hook.wait_for(1)  # .headers, .body, .json
    [message] = mail.wait_for(1)  # an email.message.EmailMessage
"""

import email
import email.policy
import json
import socketserver
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.received = []
        self.arrival = threading.Condition()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def keep(self, item):
        with self.arrival:
            self.received.append(item)
            self.arrival.notify_all()

    def wait_for(self, count, timeout=120):
        with self.arrival:
            arrived = self.arrival.wait_for(lambda: len(self.received) >= count, timeout)
            assert arrived, f"{len(self.received)} of {count} arrived"
            return list(self.received)


class HttpHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.keep(
            Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        )
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class HttpReceiver(Receiver):
    """Answers with each of `statuses` in turn, then with 200."""

    def __init__(self, statuses=()):
        super().__init__(HttpHandler)
        self.statuses = list(statuses)
        self.url = f"http://{self.address}/hook"
        self.chat_url = f"json://{self.address}/chat"


class MailHandler(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            command = line[:4].upper()
            if command == b"QUIT":
                self.wfile.write(b"221 bye\r\n")
                return
            if command == b"MAIL":
                envelope = []
            if command == b"RCPT":
                recipient = line.decode().partition("<")[2].partition(">")[0]
                if recipient in self.server.refused:
                    self.wfile.write(b"550 no such mailbox\r\n")
                    continue
                envelope.append(recipient)
            if command == b"DATA":
                self.server.recipients += envelope
                self.wfile.write(b"354 go on\r\n")
                lines = [text.removeprefix(b".") for text in iter(self.rfile.readline, b".\r\n")]
                self.server.keep(email.message_from_bytes(b"".join(lines), policy=email.policy.default))
            self.wfile.write(b"250 ok\r\n")


class MailReceiver(Receiver):
    """`recipients` has an entry for each copy that it took. It takes none for those in `refused`."""

    def __init__(self):
        super().__init__(MailHandler)
        self.recipients, self.refused = [], set()
        self.url = f"mailto://{self.address}?from=voices@example.org&to=press@example.org"
