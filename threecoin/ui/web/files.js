// Taking and giving files, and those controls of a file's preview that are more than a click.
/* global statusLine, wire */
/* exported saveFile */

const MB = 1e6;

async function upload({ dataset }, file) {
  if (!file) return;
  statusLine.toggle("sending", true);
  await wire.catchUp();
  const tooLarge = file.size > dataset.limit * MB;
  const taken = await wire.host.upload({ box: dataset.upload, name: file.name }, tooLarge ? null : file);
  if (taken) await wire.catchUp();
  else statusLine.flash("not_sent", true);
  statusLine.toggle("sending", false);
}

addEventListener("change", ({ target }) => {
  if (!target.matches?.("[data-upload]")) return;
  upload(target, target.files[0]);
  target.value = ""; // so that it takes the same file again
});

// A file dropped beside its box would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const input = event.target.closest?.(".tc-file-box")?.querySelector("input");
    if (input && type === "drop") upload(input, event.dataTransfer.files[0]);
  });
}

function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

addEventListener("click", async ({ target, detail }) => {
  const { download, file, value } = target.closest?.("[data-download]")?.dataset ?? {};
  if (!download || detail > 1) return;
  statusLine.toggle("saving", true);
  await wire.catchUp();
  const blob = await wire.host.download({ name: download, value: JSON.parse(value) });
  statusLine.toggle("saving", false);
  if (blob) saveFile(blob, file);
  else statusLine.flash("not_saved", true);
});

const inPreview = (selector, listener) => (event) =>
  event.target.closest?.(`.tc-preview ${selector}`) && listener(event);

// The second half of a double click would land on the next question, or undo the first half.
addEventListener(
  "click",
  inPreview("button", (event) => event.detail > 1 && event.stopImmediatePropagation()),
  true,
);
addEventListener(
  "change",
  inPreview("select", ({ target }) => wire.say("preview", JSON.parse(target.selectedOptions[0].dataset.value))),
);
addEventListener(
  "submit",
  inPreview("form", (event) => {
    event.preventDefault();
    const { name, valueAsNumber } = event.target.querySelector("input");
    wire.say("preview", { answer: ["set", name, Math.round(valueAsNumber) || 0], asked: null });
  }),
);
