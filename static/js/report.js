// The report page: the class selector, the glossary form and the word panel.

import { restoreGlossary } from "./report/glossary.js";
import "./report/word-panel.js";

// Submits the form as soon as the class level is changed with a pointer.
// Every arrow key press fires a change event, so keyboard users submit with the Show button.
let isPointerInput = false;

document.addEventListener("pointerdown", () => (isPointerInput = true));
document.addEventListener("keydown", () => (isPointerInput = false));
document.addEventListener("change", ({ target }) => {
  if (isPointerInput && target.name === "class") target.form.requestSubmit();
});

// htmx replaces the report when a pending analysis finishes.
document.addEventListener("htmx:afterSwap", restoreGlossary);
addEventListener("pageshow", restoreGlossary);
restoreGlossary();
