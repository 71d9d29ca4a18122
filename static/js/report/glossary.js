// Stores the teacher's glossary choices in sessionStorage, and applies them to the handout form.
// A choice maps a word to its `word` query parameter, or to null if the teacher deselected it.

const getForm = () => document.getElementById("handout-form");
const findCheckbox = (word) => getForm().querySelector(`[data-word="${CSS.escape(word)}"]`);
const loadChoices = () => new Map(JSON.parse(sessionStorage.getItem(getForm().dataset.storageKey)));

/** Returns the `word` query parameter that the form submits for `word`, or null. */
export function getGlossaryChoice(word) {
  const checkbox = findCheckbox(word);
  return checkbox?.checked ? checkbox.value : null;
}

export function setGlossaryChoice(word, value) {
  applyChoice(word, value);
  const choices = loadChoices().set(word, value);
  sessionStorage.setItem(getForm().dataset.storageKey, JSON.stringify([...choices]));
}

export function restoreGlossary() {
  if (getForm()) loadChoices().forEach((value, word) => applyChoice(word, value));
}

function applyChoice(word, value) {
  const checkbox = findCheckbox(word) ?? (value && appendEntry(word));
  if (!checkbox) return;
  checkbox.checked = value !== null;
  if (value === null) return;
  checkbox.value = value;
  checkbox.closest("details")?.setAttribute("open", "");
}

function appendEntry(word) {
  const fieldset = document.getElementById("added-entries");
  const entry = fieldset.querySelector("template").content.cloneNode(true);
  const checkbox = entry.querySelector("input");
  checkbox.dataset.word = entry.querySelector("span").textContent = word;
  fieldset.append(entry);
  fieldset.hidden = false;
  return checkbox;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("#handout-form [data-word]")) {
    setGlossaryChoice(target.dataset.word, target.checked ? target.value : null);
  }
});
