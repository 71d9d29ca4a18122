"""Extracts the article from a web page, without the site's boilerplate.

trafilatura locates the article, but it drops some short paragraphs and includes the menus of a
short page. Its output is therefore used only to select among the page's own blocks, and blocks
adjacent to the selected ones are included too.
"""

import re
import warnings
from copy import deepcopy

from lxml.html import HtmlElement

from annotation.ingestion.apparatus.hints import mark_apparatus, remove_hints
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.limits import check_book_length, is_text_too_long
from annotation.ingestion.readers.html import (
    HtmlBlock,
    get_first_xpath_value,
    get_meta_content,
    iter_blocks,
    join_blocks,
    parse_html,
)
from annotation.ingestion.readers.html_teasers import mark_teasers
from annotation.ingestion.readers.html_titles import extract_title
from annotation.ingestion.text.decoding import decode_bytes

with warnings.catch_warnings(action="ignore"):  # The import warns about an unused proxy library.
    import trafilatura

# trafilatura is skipped for a page with more elements, because it would run for minutes.
MAX_TRAFILATURA_ELEMENT_COUNT = 30_000
BOILERPLATE_XPATH = (
    "//nav | //footer | //aside | //dialog | //figcaption | //*[@role='navigation' or "
    "@role='banner' or @role='contentinfo' or @role='complementary' or @role='dialog'] | "
    "//header[not(ancestor::article or ancestor::main or .//h1[not(.//a)])]"
)
BOILERPLATE_NAME_PATTERN = re.compile(
    r"\b(?:ads?|advert\w*|breadcrumbs?|byline|comments?|cookies?|copyright|footer|menu|nav\w*"
    r"|newsletter|promo|related|share|sidebar|social|subscribe)\b",
    re.IGNORECASE,
)
PROSE_TAGS = ("p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "blockquote", "pre", "dd", "dt")
WRAPPER_TAGS = ("ul", "ol", "dl", "li", "blockquote")
SENTENCE_END_PATTERN = re.compile(r"[.!?…][\"'’”»)]*(?:\[\w+\]|[⁰¹²³⁴-⁹])*$")
# A shorter block can match a substring of the article by coincidence.
MIN_DISTINCTIVE_LENGTH = 30


def read_html(data: bytes) -> ExtractedText:
    """Extract the article text, title, author and canonical URL of the web page in `data`."""
    page = parse_html(decode_bytes(data))
    page_text = join_blocks(iter_blocks(page)).text
    check_book_length(page_text)
    title = extract_title(page)
    author = get_meta_content(page, "author")
    for element in page.xpath(BOILERPLATE_XPATH):
        element.clear(keep_tail=True)
    blocks = [block for block in iter_blocks(page) if not _is_menu(block)]
    is_plain_document = not page.xpath("//a[@href] | //div[@class or @id] | //article | //main")
    is_large = page.xpath("count(//*)") > MAX_TRAFILATURA_ELEMENT_COUNT or is_text_too_long(
        page_text
    )
    if blocks and not is_plain_document and not is_large:
        blocks = _mark_headline(mark_teasers(_select_article_blocks(page, blocks, title)), title)
    if not blocks:
        raise IngestionError("We found no article on this page. Copy its text, and paste it.")
    return join_blocks(blocks)._replace(
        title=title,
        author="" if "/" in author else author,
        url=get_first_xpath_value(page, "//link[@rel='canonical']/@href[starts-with(., 'http')]"),
    )


def _select_article_blocks(
    page: HtmlElement, blocks: list[HtmlBlock], title: str
) -> list[HtmlBlock]:
    """Return the `blocks` that belong to the article, or all non-boilerplate ones if none match."""
    extracted_text = trafilatura.extract(deepcopy(page), include_comments=False) or ""
    extracted_lines = {_remove_non_letters(line) for line in re.split(r"[\n|]", extracted_text)}
    extracted_letters = _remove_non_letters(extracted_text)
    blocks = [block for block in blocks if not _has_boilerplate_name(block.element)] or blocks
    block_letters = [_remove_non_letters(block.text) for block in blocks]
    is_selected = [
        letters in extracted_lines
        or (len(letters) >= MIN_DISTINCTIVE_LENGTH and letters[:200] in extracted_letters)
        for letters in block_letters
    ]
    distinctive_indexes = [
        index
        for index, block in enumerate(blocks)
        if is_selected[index] and len(block.text) >= MIN_DISTINCTIVE_LENGTH
    ]
    article_containers = {_find_container(blocks[index].element) for index in distinctive_indexes}
    article_range = (
        range(distinctive_indexes[0], distinctive_indexes[-1]) if distinctive_indexes else ()
    )
    article_blocks = [
        block
        for index, block in enumerate(blocks)
        if is_selected[index]
        or (block.element.tag == "h1" and block.text == title)
        or (
            block.element.tag in PROSE_TAGS
            and (index in article_range or _find_container(block.element) in article_containers)
        )
        or (index in article_range and _ends_with_sentence(block))
    ]
    return article_blocks or blocks


def _mark_headline(blocks: list[HtmlBlock], title: str) -> list[HtmlBlock]:
    """Return `blocks`, with a hint on the first if it equals `title` or is the only `h1`."""
    h1_indexes = [index for index, block in enumerate(blocks) if block.element.tag == "h1"]
    if h1_indexes != [0] and blocks[0].text != title:
        return blocks
    text = mark_apparatus(blocks[0].text, ApparatusKind.HEADLINE)
    return [blocks[0]._replace(text=text), *blocks[1:]]


def _find_container(element: HtmlElement) -> HtmlElement:
    """Return the nearest ancestor of `element` that is not in `WRAPPER_TAGS`."""
    return next(
        (ancestor for ancestor in element.iterancestors() if ancestor.tag not in WRAPPER_TAGS),
        element,
    )


def _is_menu(block: HtmlBlock) -> bool:
    is_heading = block.element.tag == "h1"
    is_mostly_links = block.link_character_count > 0.7 * len(block.text)
    return is_mostly_links and not is_heading and not _ends_with_sentence(block)


def _ends_with_sentence(block: HtmlBlock) -> bool:
    return bool(SENTENCE_END_PATTERN.search(remove_hints(block.text[-40:])))


def _has_boilerplate_name(element: HtmlElement) -> bool:
    """Return whether a class or id of `element` or its container indicates boilerplate.

    Higher ancestors are ignored, because one with a class such as "has-sidebar" may wrap the whole
    page.
    """
    return any(
        BOILERPLATE_NAME_PATTERN.match(name)
        for candidate in (element, _find_container(element))
        if candidate.tag not in ("body", "article", "main")
        for name in f"{candidate.get('class', '')} {candidate.get('id', '')}".split()
    )


def _remove_non_letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)
