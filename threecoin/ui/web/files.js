// Taking and giving files.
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
