"""Matches the headings of a table to record fields, and finds level columns that match none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from annotation.ingestion.readers.onestopenglish import repair_row
from annotation.ingestion.records import RECORD_FIELDS, Record, make_record, normalize_field_name

# Other headings for each field, without spaces or punctuation, in order of preference.
HEADING_SYNONYMS = {
    "text": "текст passage readingpassage readingtext fulltext body content excerpt отрывок "
    "textcontent passagetext story article",
    "title": "название заголовок названиетекста texttitle",
    "level": "cefr cefrlevel levelcefr cefrrating cefrlabel cefrband esl esllevel "
    "уровень уровеньcefr уровеньтекста уровеньсложности класс "
    "teacherlevel textlevel readinglevel gradelevel grade label",
    "rater": "teacher annotator учитель преподаватель эксперт",
    "author": "автор",
    "language": "язык",
    "tags": "теги",
}
# Under these headings, a number is a school grade. Under another synonym, it is a `value`.
GRADE_HEADINGS = ("класс", "grade", "gradelevel")
NUMBER_PATTERN = re.compile(r"'?[-−]?\d+(?:[.,]\d+)?")
LEVEL_HEADING_PATTERN = re.compile(
    r"level|cefr|grade|rating|rater|score|difficulty|label|band|уров|класс|оценк|сложност"
)
LEVEL_NAME_PATTERN = re.compile(
    r"(?:pre[- ]?)?[abcавс][12]\b.{0,5}|\d{1,2}\W*(?:й )?кл\w*\.?|grade \d{1,2}"
    r"|(?:(?:pre|upper|lower)[- ]?)?(?:beginner|elementary|intermediate|advanced)\+?",
    re.IGNORECASE,
)
MAX_SAMPLE_ROW_COUNT = 200
MAX_NAMED_COLUMN_COUNT = 10


def match_headings(headings: Sequence[object]) -> list[str]:
    """Return the field name for each of `headings`, or the normalized heading if it has none.

    A synonym is used only for a field that no heading names directly.
    """
    names = [normalize_field_name(heading) for heading in headings]
    keys = list(map(_make_heading_key, names))
    for field_name, synonyms in HEADING_SYNONYMS.items():
        if field_name in names or (field_name == "level" and "value" in names):
            continue
        if key := next((synonym for synonym in synonyms.split() if synonym in keys), None):
            names[keys.index(key)] = field_name
    return names


def map_cells_to_fields(
    headings: Sequence[object], field_names: Sequence[str], cells: Sequence[object]
) -> dict[str, object]:
    """Return `cells` by field name. `field_names` is the result of `match_headings(headings)`."""
    fields = dict.fromkeys(field_names) | dict(zip(field_names, cells, strict=False))
    if NUMBER_PATTERN.fullmatch(str(fields.get("level")).strip()):
        heading_key = _make_heading_key(normalize_field_name(headings[field_names.index("level")]))
        if heading_key not in ("level", *GRADE_HEADINGS):
            fields["value"] = fields.pop("level")
    return fields


def make_table_records(fields_by_location: Mapping[str, Mapping[str, object]]) -> list[Record]:
    """Return a record for each row. The first has a warning if a level column was not read."""
    records = [
        make_record(repair_row(fields), location) for location, fields in fields_by_location.items()
    ]
    if warning := _describe_ignored_levels(list(fields_by_location.values())):
        records[0] = replace(records[0], warning=warning)
    return records


def _describe_ignored_levels(rows: Sequence[Mapping[str, object]]) -> str:
    """Return a warning that names any unread columns of `rows` that appear to hold levels."""
    cells_by_name: dict[str, list[str]] = {}
    for row in rows[:: len(rows) // MAX_SAMPLE_ROW_COUNT + 1]:
        for name, cell in row.items():
            if cell is not None and (text := str(cell)[:50].strip()):
                cells_by_name.setdefault(name, []).append(text)
    has_levels = "level" in cells_by_name or "value" in cells_by_name
    names = [
        f"“{name[:50]}”" if name else "a column without a heading"
        for name, cells in cells_by_name.items()
        if name not in RECORD_FIELDS
        and (_has_level_names(cells) or (not has_levels and LEVEL_HEADING_PATTERN.search(name)))
    ]
    if not names:
        return ""
    return (
        f"Not read as levels: {', '.join(names[:MAX_NAMED_COLUMN_COUNT])}. To use a column, head "
        "it “level”, or “value” if it holds numbers. Give each rater’s level its own row."
    )


def _has_level_names(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(LEVEL_NAME_PATTERN.fullmatch(cell)) for cell in cells) > len(cells)


def _make_heading_key(name: str) -> str:
    return "".join(filter(str.isalnum, name[:100]))
