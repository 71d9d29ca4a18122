// Accumulates the files that are chosen, or dropped anywhere on the page, in the file input.
const input = document.querySelector(".upload-fields input[type=file]");
const list = document.querySelector("#chosen-files");
let files = [...input.files];

function getFileKey(file) {
  return `${file.name}/${file.size}/${file.lastModified}`;
}

function createListItem(file) {
  const item = document.createElement("li");
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "link", textContent: "Remove" });
  button.ariaLabel = `Remove ${file.name}`;
  button.addEventListener("click", () => {
    setFiles(files.filter((other) => other !== file));
    input.focus();
  });
  item.append(file.name, " ", button);
  return item;
}

function setFiles(newFiles) {
  files = [...new Map(newFiles.map((file) => [getFileKey(file), file])).values()];
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  list.replaceChildren(...files.map(createListItem));
}

// Dragged text has no "Files" type, so it can still be dropped into a field.
function hasFiles(event) {
  return event.dataTransfer.types.includes("Files");
}

input.addEventListener("change", () => setFiles([...files, ...input.files]));
document.addEventListener("dragover", (event) => {
  if (hasFiles(event)) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  setFiles([...files, ...event.dataTransfer.files]);
});
setFiles(files);
