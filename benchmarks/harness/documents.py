"""Builds a file in each supported format from a text that has one paragraph per line."""

import io
import zipfile
from collections.abc import Mapping
from html import escape
from typing import Any

from docx import Document
from matplotlib import get_data_path
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

# reportlab's built-in fonts have no Cyrillic glyphs.
FONT_NAME = "DejaVu"
registerFont(TTFont(FONT_NAME, f"{get_data_path()}/fonts/ttf/DejaVuSerif.ttf"))


def make_pdf(
    text: str,
    *,
    column_count: int = 1,
    header: str = "",
    style: Mapping[str, Any] | None = None,
    **metadata: Any,
) -> bytes:
    """Return a PDF of `text`.

    A non-empty `header` adds a running header and page numbers. `style` holds `ParagraphStyle`
    options, and `metadata` holds `BaseDocTemplate` options such as title, author and encrypt.
    """

    def draw_header_and_footer(canvas: Canvas, document: BaseDocTemplate) -> None:
        if header:
            canvas.setFont(FONT_NAME, 11)
            canvas.drawString(60, 805, header)
            canvas.drawCentredString(A4[0] / 2, 35, f"Page {document.page}")

    column_width = (A4[0] - 120) / column_count
    frames = [
        Frame(60 + index * column_width, 60, column_width, 720, 9, 0, 9, 0)
        for index in range(column_count)
    ]
    paragraph_style = ParagraphStyle(
        "body", fontName=FONT_NAME, fontSize=11, leading=14, **style or {"spaceAfter": 8}
    )
    document = BaseDocTemplate(output := io.BytesIO(), pagesize=A4, invariant=True, **metadata)
    document.addPageTemplates(PageTemplate(frames=frames, onPage=draw_header_and_footer))
    document.build([Paragraph(escape(line), paragraph_style) for line in _split_paragraphs(text)])
    return output.getvalue()


def make_docx(text: str, **metadata: str) -> bytes:
    """Return a Word document of `text`, with `metadata` as its core properties."""
    document = Document()
    for line in _split_paragraphs(text):
        document.add_paragraph(line)
    for name, value in metadata.items():
        setattr(document.core_properties, name, value)
    document.save(output := io.BytesIO())
    return output.getvalue()


def make_html(text: str, *, title: str = "") -> bytes:
    """Return a web page with `text` as its article, surrounded by navigation boilerplate."""
    return f"""<!DOCTYPE html><html>
        <head><meta charset="utf-8"><title>{escape(title)}</title></head>
        <body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
        <article>{_format_html_paragraphs(text)}</article>
        <div class="more"><ul><li><a href="/1">Ten things to do this weekend</a></li></ul></div>
        <footer><p>All rights reserved.</p></footer></body></html>""".encode()


def make_epub(*chapters: str, title: str = "", author: str = "") -> bytes:
    """Return an EPUB of `chapters`. File names and ZIP order are the reverse of the spine order."""
    names = [f"part {len(chapters) - index}.xhtml" for index in range(len(chapters))]
    items = [
        f'<item id="c{index}" href="{name.replace(" ", "%20")}" '
        'media-type="application/xhtml+xml"/>'
        for index, name in enumerate(names)
    ]
    spine = "".join(f'<itemref idref="c{index}"/>' for index in range(len(names)))
    pages = {
        f"book/{name}": '<?xml version="1.0" encoding="utf-8"?>'
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
        f"<body>{_format_html_paragraphs(chapter)}</body></html>"
        for name, chapter in sorted(zip(names, chapters, strict=True))
    }
    return make_zip(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:'
            'container"><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>',
            "book/book.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<dc:title>{escape(title)}</dc:title><dc:creator>{escape(author)}</dc:creator></metadata>"
            f"<manifest>{''.join(items[::-1])}</manifest><spine>{spine}</spine></package>",
            **pages,
        }
    )


def make_zip(files: Mapping[str, str | bytes]) -> bytes:
    """Return a ZIP archive of `files`, which maps member names to contents."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def _split_paragraphs(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _format_html_paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in _split_paragraphs(text))
