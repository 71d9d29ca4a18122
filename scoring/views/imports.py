"""The admin pages that import ratings from a file, and list and undo imports."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.common.partition_selection import select_partition, store_selected_partition
from annotation.common.permissions import AuthenticatedRequest, require_admin
from annotation.models import RatingImport, Text
from annotation.ratings import import_history
from scoring.forms.imports import RatingsImportForm
from scoring.models import UploadItem
from scoring.uploads.rating_imports import store_ratings
from scoring.uploads.storage import QuotaExceededError
from scoring.uploads.submission import MAX_URGENT_TABLE_BYTES, make_file_source, submit_upload

IMPORTS_PER_PAGE = 20


@require_admin
def import_ratings(request: AuthenticatedRequest) -> HttpResponse:
    """Import a file of ratings, then show the dashboard for the first text's partition.

    A large file is queued for a worker, which validates it.
    """
    file = request.FILES.get("file")
    if file and (file.size or 0) > MAX_URGENT_TABLE_BYTES:
        return _queue_import(request, file)
    partitions = select_partition(request)
    form = RatingsImportForm(
        [partition.language for partition in partitions.available],
        request.POST or None,
        request.FILES or None,
    )
    if not form.is_valid():
        imports = RatingImport.objects.select_related("imported_by").order_by("-imported_at", "-pk")
        page = Paginator(imports, IMPORTS_PER_PAGE).get_page(request.GET.get("page"))
        return render(request, "scoring/imports/form.html", {"form": form, "page": page})
    result = store_ratings(form, request.user)
    messages.success(request, str(result))
    for warning in form.cleaned_data["warnings"]:
        messages.warning(request, warning)
    if first_text := Text.objects.filter(pk__in=result.text_ids[:1]).only("partition").first():
        store_selected_partition(request, first_text.partition)
    return redirect("dashboard")


@require_admin
def undo_import(request: AuthenticatedRequest, import_id: int) -> HttpResponse:
    """Describe the effect of undoing the import `import_id`, and undo it on POST."""
    rating_import = get_object_or_404(RatingImport, pk=import_id)
    if request.method != "POST":
        return render(request, "scoring/imports/undo.html", {"rating_import": rating_import})
    added_count = rating_import.added_text_count
    deleted_count = import_history.undo_import(
        rating_import, request.user, should_delete_texts="delete_texts" in request.POST
    )
    message = f"The import of “{rating_import}” is undone."
    if added_count:
        message += f" Its texts: {added_count - deleted_count} kept, {deleted_count} deleted."
    messages.success(request, message)
    return redirect("import-ratings")


def _queue_import(request: AuthenticatedRequest, file: UploadedFile[bytes]) -> HttpResponse:
    options = {name: request.POST.get(name, "").replace("\0", "") for name in ("rater", "scale")}
    try:
        source = make_file_source(file, UploadItem.Kind.RATINGS)
        return redirect(submit_upload(request.user, [source], options))
    except QuotaExceededError as error:
        messages.error(request, str(error))
        return redirect("import-ratings")
