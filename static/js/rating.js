// Adds keyboard shortcuts, and shows the next assignment while the answer is saved asynchronously.
// Without this script, the forms are submitted normally.

const RETRY_INTERVAL_MS = 2000;
const HTTP_CONFLICT = 409;

const assignmentList = document.getElementById("assignment-list");
const answeredFormIds = new Set();
let saveQueue = Promise.resolve();
let unsavedAnswerCount = 0;
let hasRefusedAnswer = false;
let displayStartMs = performance.now();

const getVisibleForm = () => document.querySelector(".assignment-form:not([hidden])");
const getCsrfToken = () => document.cookie.match(/(?:^|; )levelshelf_csrf=([^;]+)/)?.[1];

function showNextAssignment() {
  const nextForm = assignmentList.querySelector(".assignment-form");
  if (!nextForm?.hidden) return;
  nextForm.hidden = false;
  nextForm.querySelector("article").focus({ preventScroll: true });
  window.scrollTo(0, 0);
  displayStartMs = performance.now();
}

// Updates the progress bar and appends the new assignment forms from the fragment `html`.
function appendAssignments(html) {
  const responseDocument = new DOMParser().parseFromString(html, "text/html");
  document.getElementById("progress").replaceWith(responseDocument.getElementById("progress"));
  for (const form of responseDocument.querySelectorAll(".assignment-form")) {
    if (answeredFormIds.has(form.id) || document.getElementById(form.id)) continue;
    form.hidden = true;
    assignmentList.append(form);
  }
  showNextAssignment();
}

// Posts `body` to `url`, retrying after a network error or a 5xx status. The request is idempotent.
async function postWithRetry(url, body) {
  const warning = document.getElementById("unsaved-warning");
  for (;;) {
    try {
      // After the form was rendered, a sign-in may have rotated the CSRF token, or the cookie may
      // have been cleared. A GET request sets the cookie again.
      if (!getCsrfToken()) await fetch(location.href);
      body.set("csrfmiddlewaretoken", getCsrfToken());
      const response = await fetch(url, { method: "POST", body, headers: { "X-Return-Assignments": "1" } });
      if (response.status < 500) {
        const html = await response.text();
        warning.hidden = true;
        return { response, html };
      }
    } catch {
      // A network error is retried below, like a 5xx status.
    }
    warning.hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL_MS));
  }
}

async function saveAnswer(url, body) {
  const { response, html } = await postWithRetry(url, body);
  unsavedAnswerCount -= 1;
  const isAccepted = response.ok && !response.redirected;
  if (isAccepted) appendAssignments(html);
  if (response.status === HTTP_CONFLICT) hasRefusedAnswer = true;
  else if (!response.ok) alert("Your last answer was not saved. The text may have been withdrawn.");
  // A reload shows the sign-in form, the refused answer or the completion message.
  const canContinue = isAccepted && !hasRefusedAnswer && getVisibleForm();
  if (!unsavedAnswerCount && !canContinue) location.reload();
}

assignmentList?.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new FormData(form, event.submitter);
  body.set("seconds", ((performance.now() - displayStartMs) / 1000).toFixed(1));
  answeredFormIds.add(form.id);
  form.remove();
  showNextAssignment();
  unsavedAnswerCount += 1;
  saveQueue = saveQueue.then(() => saveAnswer(form.action, body));
});

// Defer link navigation until all answers are saved. A refused answer is displayed instead.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !unsavedAnswerCount) return;
  event.preventDefault();
  saveQueue.then(() => {
    if (!hasRefusedAnswer) location.assign(link.href);
  });
});

// Ignore the second click of a double click, which would answer the next assignment.
assignmentList?.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

function closeFlagBox() {
  const flagBox = getVisibleForm()?.querySelector("details[open]");
  if (!flagBox) return;
  flagBox.open = false;
  flagBox.querySelector("summary").focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeFlagBox();
  const isTyping = event.target.matches("textarea, input");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const scope = getVisibleForm() ?? document;
  // For a non-ASCII key, as on a Cyrillic layout, use the physical key code.
  const key = /[^ -~]/.test(event.key) ? event.code.replace("Key", "") : event.key;
  const control = scope.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  // A flag box that is already open, because it holds a note, stays open and gets the focus.
  if (!control.closest("details[open]")) control.click();
  control.closest("details[open]")?.querySelector("textarea").focus();
});

window.addEventListener("beforeunload", (event) => {
  if (unsavedAnswerCount) event.preventDefault();
});
