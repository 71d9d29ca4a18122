"""A fake OneStopEnglish archive, and a loopback HTTP server to download it from."""

import csv
import io
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.harness.documents import make_zip
from tests.support.factories import SAMPLE_TEXTS

CORPUS_DIRECTORY = "OneStopEnglishCorpus-abc/Texts-Together-OneCSVperFile"


def make_article_csv(*rows, encoding="cp1252"):
    """Return a CSV file in the corpus's format, with one column per level."""
    output = io.StringIO()
    csv.writer(output).writerows([("Elementary", "Intermediate ", "Advanced"), *rows])
    return output.getvalue().encode(encoding)


def make_collection_zip():
    """Return an archive of two articles at three levels."""
    return make_zip(
        {
            f"{CORPUS_DIRECTORY}/Town life.csv": make_article_csv(
                [SAMPLE_TEXTS[3], SAMPLE_TEXTS[7], SAMPLE_TEXTS[12]]
            ),
            f"{CORPUS_DIRECTORY}/WNL Nature.csv": make_article_csv(
                [SAMPLE_TEXTS[5], SAMPLE_TEXTS[11], SAMPLE_TEXTS[14]]
            ),
        }
    )


@contextmanager
def serve_content(content, status=200):
    """Serve `content` with `status` for every GET request, and yield the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/archive.zip"
        finally:
            server.shutdown()
