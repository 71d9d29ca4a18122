"""Submits the upload form, and runs the workers' part of an upload in the test's thread."""

from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.uploads.processing import process_item
from scoring.uploads.queues import claim_interactive_item, process_next_bulk_item


def read_pending_uploads():
    while True:
        if item_id := claim_interactive_item():
            process_item(item_id)
        elif not process_next_bulk_item():
            return


def post_upload(client, files=None, **fields):
    """Submit `files`, a mapping of names to contents, and return the response. No worker runs."""
    uploads = [SimpleUploadedFile(name, data) for name, data in (files or {}).items()]
    return client.post("/texts/new/", {"file": uploads, **fields})


def submit_texts(client, files=None, **fields):
    """Call `post_upload`, read the upload, and return the page that the user then sees."""
    response = post_upload(client, files, **fields)
    read_pending_uploads()
    if response.status_code != 302:
        return response
    page = client.get(response.url, follow=True)
    page.redirect_chain.insert(0, (response.url, 302))
    return page
