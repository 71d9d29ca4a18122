// Keeps the highlights of doubtful words aligned with the textarea while the user edits it.

const textarea = document.getElementById("id_text");
const highlights = document.getElementById("ocr-highlights");
const countElement = document.getElementById("doubtful-count");
const nextButton = document.getElementById("next-doubtful-word");

/** Return the offsets and the element of each highlighted word. */
function getSpans() {
  const spans = [];
  let start = 0;
  for (const node of highlights.childNodes) {
    const end = start + node.textContent.length;
    if (node.nodeName === "MARK") spans.push({ start, end, node });
    start = end;
  }
  return spans;
}

/** Return the range of `oldText` that was replaced to give `newText`. */
function findEditedRange(oldText, newText) {
  const maxLength = Math.min(oldText.length, newText.length);
  let start = 0;
  while (start < maxLength && oldText[start] === newText[start]) start++;
  let suffixLength = 0;
  while (start + suffixLength < maxLength && oldText.at(-1 - suffixLength) === newText.at(-1 - suffixLength)) {
    suffixLength++;
  }
  return { start, end: oldText.length - suffixLength };
}

/** Copy the textarea's value to the highlights. An edited word loses its highlight. */
function updateHighlights() {
  const [oldText, newText] = [highlights.textContent, textarea.value];
  const edit = findEditedRange(oldText, newText);
  const spans = getSpans().filter(({ start, end }) => oldText === newText || end < edit.start || start > edit.end);
  const children = [];
  let offset = 0;
  for (const { start, end, node } of spans) {
    const shift = start > edit.end ? newText.length - oldText.length : 0;
    children.push(newText.slice(offset, start + shift), node);
    offset = end + shift;
  }
  highlights.replaceChildren(...children, newText.slice(offset));
  countElement.textContent = spans.length;
  nextButton.hidden = spans.length === 0;
}

function selectNextWord() {
  const spans = getSpans();
  const { start, end, node } = spans.find((span) => span.start >= textarea.selectionEnd) ?? spans[0];
  textarea.focus({ preventScroll: true });
  textarea.setSelectionRange(start, end);
  node.scrollIntoView({ block: "center" });
}

textarea.addEventListener("input", updateHighlights);
nextButton.addEventListener("click", selectNextWord);
updateHighlights();
