"""An OAuth 2 provider on loopback: authorisation with PKCE, refresh tokens that rotate, and token info for Dovecot."""

import base64
import hashlib
import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

CLIENT_ID = "test-client"


class TokenServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.codes, self.access_tokens, self.refresh_tokens = {}, {}, {}
        self.down = False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def authorise(self, query):
        """The user agrees at once. Returns where their browser is sent."""
        code = secrets.token_hex()
        self.codes[code] = query
        return f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"

    def grant(self, form):
        if form.get("client_id") != CLIENT_ID:
            return 401, {"error": "invalid_client"}
        if form["grant_type"] == "refresh_token":
            address = self.refresh_tokens.pop(form["refresh_token"], None)
        else:
            asked = self.codes.pop(form["code"])
            proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
            address = asked["login_hint"] if proof.decode() == asked["code_challenge"] else None
        if address is None:
            return 400, {"error": "invalid_grant"}
        access, refresh = secrets.token_hex(), secrets.token_hex(1500)  # Microsoft's can be this long.
        self.access_tokens[access] = self.refresh_tokens[refresh] = address
        return 200, {"token_type": "Bearer", "access_token": access, "refresh_token": refresh, "expires_in": 3600}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/authorize":
            self._reply(302, {}, Location=self.server.authorise(query))
        elif address := self.server.access_tokens.get(query["token"]):
            self._reply(200, {"email": address})
        else:
            self._reply(401, {"error": "invalid_token"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self._reply(*((503, {}) if self.server.down else self.server.grant(form)))

    def _reply(self, status, content, **headers):
        body = json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
