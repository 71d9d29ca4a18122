// Copies a read-only input's value to the clipboard.

const [input, button] = document.querySelector(".copyable").children;

button.addEventListener("click", () => {
  input.select();
  // navigator.clipboard requires a secure context, and a school's LAN may not use HTTPS.
  if (document.execCommand("copy")) button.textContent = "Copied";
});
