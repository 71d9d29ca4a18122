"""Finds the title of a web page's article, without the name of its site."""

import re

from lxml.html import HtmlElement

from annotation.ingestion.readers.html import get_first_xpath_value, get_meta_content, iter_blocks

SEPARATOR_PATTERN = re.compile(r" (?:[|–—·•»-]|::) ")
MAX_SITE_NAME_WORD_COUNT = 4


def extract_title(page: HtmlElement) -> str:
    """Return the heading that the page's title contains, or else the title without its site."""
    title = get_meta_content(page, "og:title") or get_first_xpath_value(page, "//head/title/text()")
    site_name = get_meta_content(page, "og:site_name")
    if not title:
        return next(iter(_list_headings(page, "//h1")), "")
    # The site's name may also be a heading, but it is rarely first or inside the article.
    matching_headings = [
        *filter(title.startswith, _list_headings(page, "//h1")),
        *filter(title.endswith, _list_headings(page, "//article//h1 | //main//h1")),
    ]
    if article_headings := [heading for heading in matching_headings if heading != site_name]:
        return max(article_headings, key=len)
    return _remove_site_name(title, site_name)


def _list_headings(page: HtmlElement, xpath: str) -> list[str]:
    return [
        " ".join(block.text.split())
        for heading in page.xpath(f"({xpath})[position()<4]")
        for block in iter_blocks(heading)
    ]


def _remove_site_name(title: str, site_name: str) -> str:
    """Remove `site_name` from either end of `title`, or else a last part that resembles a name."""
    separators = list(SEPARATOR_PATTERN.finditer(title))
    if not separators:
        return title
    if title[: separators[0].start()] == site_name:
        return title[separators[0].end() :]
    if " | " in title:
        return title.partition(" | ")[0]
    last_part = title[separators[-1].end() :]
    is_name = len(last_part.split()) <= MAX_SITE_NAME_WORD_COUNT and bool(
        last_part[0].isupper() or re.fullmatch(r"\S+\.\w+", last_part)
    )
    is_site_name = last_part == site_name or (is_name and not re.search(r" \d+$", last_part))
    return title[: separators[-1].start()] if is_site_name else title
