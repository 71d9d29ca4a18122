// Opens the word panel for a click or Enter in the text, and submits the panel's forms.

import { getGlossaryChoice, restoreGlossary, setGlossaryChoice } from "./glossary.js";
import { createRange, findWordAtPoint, highlightSpans } from "./text-ranges.js";
import { getCurrentWord, moveCursor, setCurrentWord } from "./word-cursor.js";

const ARTICLE_SELECTOR = "article[data-lookup-url]";
const REFRESHED_ELEMENT_IDS = ["annotated-text", "class-vocabulary"];
const GAP_PIXELS = 8;

const panel = document.getElementById("word-panel");
const content = document.getElementById("word-panel-content");
let latestRequestId = 0;

const getArticle = () => document.querySelector(ARTICLE_SELECTOR);

/** Returns the response's HTML, or null after a network error, an HTTP error or a sign-out. */
async function fetchHtml(url, expectedUrl = url, options = {}) {
  try {
    const response = await fetch(url, options);
    const isExpected = new URL(response.url).pathname === new URL(expectedUrl, location).pathname;
    return response.ok && isExpected ? await response.text() : null;
  } catch {
    return null;
  }
}

async function openPanel(word) {
  const requestId = ++latestRequestId;
  setCurrentWord(word);
  const html = await fetchHtml(`${getArticle().dataset.lookupUrl}&offset=${word.start}`);
  if (requestId === latestRequestId) renderPanel(html);
}

function renderPanel(html) {
  content.innerHTML = html ?? document.getElementById("word-panel-error").innerHTML;
  const spans = content.querySelector("[data-spans]")?.dataset.spans.matchAll(/(\d+)-(\d+)/g);
  if (spans) highlightSpans([...spans].map((match) => ({ start: +match[1], end: +match[2] })));
  selectStoredSense();
  updateGlossaryButton();
  positionPanel();
  panel.focus({ preventScroll: true });
}

/** Shows the panel below the current word, or as a sheet, and scrolls to keep both visible. */
function positionPanel() {
  const wordBox = createRange(getCurrentWord()).getBoundingClientRect();
  panel.style.setProperty("--word-bottom", `${scrollY + wordBox.bottom + GAP_PIXELS}px`);
  panel.style.setProperty("--word-left", `${scrollX + wordBox.left}px`);
  panel.open = true;
  const overflow = wordBox.bottom + panel.offsetHeight + 2 * GAP_PIXELS - innerHeight;
  scrollBy(0, Math.min(Math.max(0, overflow), wordBox.top - GAP_PIXELS));
}

function closePanel() {
  latestRequestId++;
  const hadFocus = panel.contains(document.activeElement);
  panel.open = false;
  if (hadFocus) getArticle()?.focus({ preventScroll: true });
  else highlightSpans([]);
}

function selectStoredSense() {
  const form = document.getElementById("glossary-choice");
  const storedChoice = form && getGlossaryChoice(form.dataset.word);
  for (const radio of content.querySelectorAll("[type=radio]")) {
    if (radio.value === storedChoice) radio.checked = true;
  }
}

/** Returns whether the glossary has the word of `form`, with the meaning that is selected. */
function isChoiceInGlossary(form) {
  const storedChoice = getGlossaryChoice(form.dataset.word);
  const selectedChoice = form.elements.choice.value;
  // A suggested word is stored without a sense, which identifies one only if there are no others.
  const isImplied = form.dataset.senseCount <= 1 && storedChoice === form.dataset.word;
  return selectedChoice === (isImplied ? form.querySelector("input").value : storedChoice);
}

function updateGlossaryButton() {
  const form = document.getElementById("glossary-choice");
  if (!form) return;
  const hasWord = getGlossaryChoice(form.dataset.word) !== null;
  const addLabel = hasWord ? "Use this meaning" : "Add to glossary";
  form.querySelector("button").textContent = isChoiceInGlossary(form) ? "Remove" : addLabel;
  form.querySelector("output").textContent = hasWord ? "✓ In the glossary" : "";
}

async function submitCorrection(form, submitter) {
  const requestId = ++latestRequestId;
  const body = new FormData(form, submitter);
  const html = await fetchHtml(form.action, body.get("next"), { method: "POST", body });
  if (html) await refreshReport();
  if (requestId === latestRequestId) renderPanel(html);
}

/** Replaces the marks and the figures. Reloads the page if the text itself has changed. */
async function refreshReport() {
  const { lookupUrl, classLevel } = getArticle().dataset;
  const url = new URL(location);
  url.searchParams.set("class", classLevel);
  const page = new DOMParser().parseFromString((await fetchHtml(url)) ?? "", "text/html");
  if (page.querySelector(ARTICLE_SELECTOR)?.dataset.lookupUrl !== lookupUrl) return location.reload();
  for (const id of REFRESHED_ELEMENT_IDS) document.getElementById(id).replaceWith(page.getElementById(id));
  restoreGlossary();
}

document.addEventListener("click", ({ target, clientX, clientY }) => {
  if (target.closest("#close-word-panel")) return closePanel();
  if (target.closest("#reload-page")) return location.reload();
  if (panel.contains(target)) return;
  // A click that ends a selection, for copying, does not open the panel.
  const isLookup = target.closest(ARTICLE_SELECTOR) && getSelection().isCollapsed;
  const word = isLookup && findWordAtPoint(target, clientX, clientY);
  if (word) openPanel(word);
  else closePanel();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return closePanel();
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (hasModifier || !event.target.matches(ARTICLE_SELECTOR)) return;
  if (event.key.startsWith("Arrow")) {
    event.preventDefault();
    moveCursor(event.key);
  } else if (event.key === "Enter" && getCurrentWord()) {
    openPanel(getCurrentWord());
  }
});

panel.addEventListener("toggle", ({ target }) => target !== panel && positionPanel(), { capture: true });
panel.addEventListener("change", updateGlossaryButton);
panel.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.id === "word-correction") return submitCorrection(form, event.submitter);
  setGlossaryChoice(form.dataset.word, isChoiceInGlossary(form) ? null : form.elements.choice.value);
  updateGlossaryButton();
});
