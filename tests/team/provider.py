"""A small OpenID Connect provider, which can also be told to lie."""

import secrets
import time
from contextlib import contextmanager
from threading import Thread
from urllib.parse import urlencode

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from flask import Flask, abort, redirect, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLIENT_ID, CLIENT_SECRET = "whywhere", "a-secret-for-tests"


def create_provider():
    app, grants = Flask(__name__), {}
    key, foreign_key = (RSAKey.generate_key(2048, {"kid": "1"}) for _ in range(2))

    @app.get("/.well-known/openid-configuration")
    def describe():
        root = request.url_root
        return {
            "issuer": root.rstrip("/"),
            "authorization_endpoint": f"{root}authorize",
            "token_endpoint": f"{root}token",
            "jwks_uri": f"{root}keys",
            "id_token_signing_alg_values_supported": ["RS256"],
        }

    @app.get("/keys")
    def keys():
        return {"keys": [key.as_dict(private=False)]}

    @app.post("/authorize")
    def authorize():
        """The body holds the claims of whoever signs in."""
        code = secrets.token_hex()
        grants[code] = request.args, request.json
        answer = urlencode({"code": code, "state": request.args["state"]})
        return redirect(f"{request.args['redirect_uri']}?{answer}")

    @app.post("/token")
    def token():
        asked, claims = grants.pop(request.form["code"])
        challenge = create_s256_code_challenge(request.form["code_verifier"])
        if (request.authorization.password, challenge) != (CLIENT_SECRET, asked["code_challenge"]):
            abort(400)
        now, issuer = int(time.time()), request.url_root.rstrip("/")
        usual = {
            "iss": issuer,
            "aud": CLIENT_ID,
            "nonce": asked["nonce"],
            "iat": now,
            "exp": now + 600,
        }
        signer = foreign_key if claims.pop("forged", False) else key
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, usual | claims, signer)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": id_token}

    return app


@contextmanager
def running_provider():
    server = make_server("127.0.0.1", 0, create_provider())
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
