// The current word of the text, which the arrow keys move while the text has focus.

import { createRange, highlightSpans, listPageWords } from "./text-ranges.js";

let currentWord;

export const getCurrentWord = () => currentWord;

export function setCurrentWord(word) {
  currentWord = word;
  highlightSpans([word]);
}

const getBox = (word) => createRange(word).getBoundingClientRect();

/** Moves the cursor for the arrow key `key`. An off-screen cursor moves to the first visible word. */
export function moveCursor(key) {
  const words = listPageWords();
  const index = words.findIndex(({ start }) => start === currentWord?.start);
  const word =
    index >= 0 && isVisible(words[index]) ? findNeighbour(words, index, key) : words.find(isVisible);
  if (!word) return;
  setCurrentWord(word);
  document.getElementById("current-word").textContent = word.text;
  const { top, bottom, height } = getBox(word);
  const margin = 2 * height;
  scrollBy(0, Math.min(0, top - margin) + Math.max(0, bottom + margin - innerHeight));
}

function isVisible(word) {
  const { top, bottom } = getBox(word);
  return bottom > 0 && top < innerHeight;
}

function findNeighbour(words, index, key) {
  if (key === "ArrowLeft") return words[index - 1];
  if (key === "ArrowRight") return words[index + 1];
  const origin = getBox(words[index]);
  const candidates = key === "ArrowUp" ? words.slice(0, index).reverse() : words.slice(index + 1);
  const isOnLine = (box, lineBox) => Math.abs(box.top - lineBox.top) < origin.height / 2;
  let nearest;
  for (const word of candidates) {
    const box = getBox(word);
    if (isOnLine(box, origin)) continue;
    if (nearest && !isOnLine(box, nearest.box)) break;
    const distance = Math.abs(box.left - origin.left);
    if (!nearest || distance < nearest.distance) nearest = { word, box, distance };
  }
  return nearest?.word;
}
