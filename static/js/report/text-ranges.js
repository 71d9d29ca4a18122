// Converts between DOM ranges in the report's paragraphs and offsets in the text's body.
// Words have no elements of their own, so a paragraph's `data-start` is the only markup needed.
// The server counts code points, whereas DOM offsets count UTF-16 code units.

const PARAGRAPH_SELECTOR = "article [data-start]";
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

const countCodePoints = (text) => [...text].length;
const listParagraphs = () => [...document.querySelectorAll(PARAGRAPH_SELECTOR)];
const getStart = (paragraph) => Number(paragraph.dataset.start);

/** Returns the `{ start, end, text }` of each word in `paragraph`. */
function listWords(paragraph) {
  const words = [];
  let start = getStart(paragraph);
  for (const { segment } of segmenter.segment(paragraph.textContent)) {
    const end = start + countCodePoints(segment);
    if (/[\p{L}\p{N}]/u.test(segment)) words.push({ start, end, text: segment });
    start = end;
  }
  return words;
}

export const listPageWords = () => listParagraphs().flatMap(listWords);

/** Returns the word in `element` under the viewport coordinates `x` and `y`, if there is one. */
export function findWordAtPoint(element, x, y) {
  const paragraph = element.closest(PARAGRAPH_SELECTOR);
  if (!paragraph) return undefined;
  // Extends each word's box into the line spacing and the spaces, for touch input.
  const margin = 4;
  const containsPoint = ({ left, right, top, bottom }) =>
    x >= left - margin / 2 && x <= right + margin / 2 && y >= top - margin && y <= bottom + margin;
  return listWords(paragraph).find((word) =>
    [...createRange(word, paragraph).getClientRects()].some(containsPoint),
  );
}

/** Returns the DOM range for the body offsets `start` and `end`, which are in one paragraph. */
export function createRange({ start, end }, paragraph = findParagraph(start)) {
  const range = new Range();
  range.setStart(...findBoundary(paragraph, start));
  range.setEnd(...findBoundary(paragraph, end));
  return range;
}

function findParagraph(offset) {
  return listParagraphs().findLast((paragraph) => getStart(paragraph) <= offset);
}

function findBoundary(paragraph, offset) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  let remainingCount = offset - getStart(paragraph);
  while (walker.nextNode()) {
    const codePoints = [...walker.currentNode.data];
    if (remainingCount < codePoints.length) {
      return [walker.currentNode, codePoints.slice(0, remainingCount).join("").length];
    }
    remainingCount -= codePoints.length;
  }
  return [paragraph, paragraph.childNodes.length];
}

export function highlightSpans(spans) {
  CSS.highlights?.set("current-word", new Highlight(...spans.map((span) => createRange(span))));
}
