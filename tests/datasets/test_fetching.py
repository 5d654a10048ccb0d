"""Downloads, from a server of our own on the loopback interface."""

import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pooch
import pytest

import wekabridge as wb
from tests.datasets.made_up import kdd_rows
from wekabridge.datasets import catalogue

ROWS = kdd_rows(normal=3, smurf=2).encode()


@pytest.fixture
def publish(monkeypatch, tmp_path):
    """Serve bytes as NSL-KDD's training file. Returns the list of paths requested."""
    served, requests = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            content = served[self.path]
            self.send_response(served["status"])
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("WEKABRIDGE_DATA", raising=False)
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")

    def serve(content, name="KDDTrain+.txt", promised=None, status=200):
        served["status"] = status
        served["/file"] = content
        checksum = hashlib.sha256(promised or content).hexdigest()
        download = catalogue.Download(f"http://127.0.0.1:{server.server_port}/file", name, checksum)
        files = (catalogue.File("KDDTrain+.txt", "train", download=download),)
        monkeypatch.setattr(catalogue, "SOURCES", [replace(catalogue.SOURCES[0], files=files)])
        return requests

    yield serve
    server.shutdown()
    server.server_close()


def test_a_file_is_downloaded_to_the_cache_once(publish, tmp_path):
    requests = publish(ROWS)
    assert [len(wb.datasets.load("nsl-kdd").frame) for _ in range(2)] == [5, 5]
    assert len(requests) == 1
    assert wb.datasets.files("nsl-kdd") == [tmp_path / "cache" / "nsl-kdd" / "KDDTrain+.txt"]


def test_a_folder_of_the_users_is_filled_only_on_request(publish, cli, tmp_path):
    requests = publish(ROWS)
    with pytest.raises(wb.DataError, match="--download"):
        wb.datasets.load("nsl-kdd", data_dir=tmp_path)
    assert not requests
    assert cli("datasets", "nsl-kdd", "--download", "--data-dir", tmp_path).returncode == 0
    assert (tmp_path / "nsl-kdd" / "KDDTrain+.txt").read_bytes() == ROWS


def test_an_archive_gives_only_its_published_files(publish, tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("inner/KDDTrain+.txt", ROWS)
        archive.writestr("inner/other.txt", "unwanted")
    publish(content.getvalue(), "all.zip")
    assert len(wb.datasets.load("nsl-kdd").frame) == 5
    assert sorted(path.name for path in tmp_path.rglob("*.*")) == ["KDDTrain+.txt", "all.zip"]


@pytest.mark.parametrize(
    ("status", "cause"), [(200, "checksum"), (404, "404 Not Found"), (429, "429 .* try again later")]
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(publish, tmp_path, status, cause):
    publish(ROWS[:-9], promised=ROWS, status=status)
    with pytest.raises(wb.DataError, match=rf"{cause}.* Put KDDTrain\+\.txt in .*nsl-kdd"):
        wb.datasets.load("nsl-kdd")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
