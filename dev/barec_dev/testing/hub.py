"""Enough of the Hugging Face hub, on the loopback address, to download from. It serves the bundled sample as the
official corpus, and any folder as any model."""

import hashlib
import io
import json
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import polars as pl

from barec.core.files import ASSETS
from barec.tasks.corpus import OFFICIAL_SIZES, REPOSITORY, REVISION
from barec_dev.testing.checks import scratch


class MockHub(ThreadingHTTPServer):
    """Serves `files[repository][name]`, and notes each request's path and credentials."""

    def __init__(self, files: dict[str, dict[str, bytes]]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        self.requests: list[tuple[str, str | None]] = []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        self.environment = inherited | {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HOME": str(scratch()),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
        }


class _Handler(BaseHTTPRequestHandler):
    server: MockHub

    def _content(self) -> bytes | None:
        path = self.path.partition("?")[0]
        if file := re.fullmatch(r"/(?:datasets/)?([^/]+/[^/]+)/resolve/[^/]+/(.+)", path):
            return self.server.files.get(file[1], {}).get(file[2])
        about = re.fullmatch(r"/api/models/([^/]+/[^/]+)(/revision/[^/]+|/tree/[^/]+)?", path)
        if not about or about[1] not in self.server.files:
            return None
        files = self.server.files[about[1]]
        if "/tree/" in path:
            listing = [{"type": "file", "path": name, "size": len(data), "oid": name} for name, data in files.items()]
            return json.dumps(listing).encode()
        siblings = [{"rfilename": name} for name in files]
        return json.dumps({"id": about[1], "sha": REVISION, "siblings": siblings}).encode()

    def do_GET(self) -> None:
        self.server.requests.append((self.path, self.headers["Authorization"]))
        content = self._content()
        self.send_response(404 if content is None else 200)
        if content is None:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(content or b"").hexdigest()}"')
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content or b"")

    do_HEAD = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def mock_hub(models: Mapping[str, Path] | None = None) -> Iterator[MockHub]:
    """A running hub. A process started with its `environment` talks to it, and has an empty cache."""
    files = {
        name: {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        for name, folder in (models or {}).items()
    }
    files[REPOSITORY] = {}
    for split in OFFICIAL_SIZES:
        pl.read_csv(ASSETS / f"sample/{split}.csv").write_parquet(buffer := io.BytesIO())
        files[REPOSITORY][f"data/{split}-00000-of-00001.parquet"] = buffer.getvalue()
    with MockHub(files) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
