// The file boxes, and those controls of a file's preview that are more than a click.
/* global ROOT, wire */

addEventListener("click", async ({ target }) => {
  const name = target.closest?.("[data-download]")?.dataset.download;
  if (!name) return;
  const body = JSON.stringify({ visit: wire.data.visit, name });
  const response = await fetch(ROOT + "download", { method: "POST", body });
  if (!response.ok) return;
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
});

// Streamlit refuses a file with a red chip and an English tooltip. This hears of it first, and tells Python.
function checkFile(event) {
  const rules = event.target.closest?.("[class*=st-key-box-]")?.querySelector("[data-box]")?.dataset;
  const file = (event.dataTransfer ?? event.target).files?.[0];
  if (!rules || !file) return;
  const known = rules.endings.split(" ").some((ending) => file.name.toLowerCase().endsWith(ending));
  if (known && file.size <= Number(rules.bytes)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.dataTransfer) event.target.dispatchEvent(new DragEvent("dragleave", { bubbles: true }));
  else event.target.value = "";
  wire.say("refuse-file", { box: rules.box, name: file.name, known });
}

const inPreview = (selector, listener) => (event) =>
  event.target.closest?.(`.tc-preview ${selector}`) && listener(event);

addEventListener("change", checkFile, true);
addEventListener("drop", checkFile, true);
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
  "input",
  inPreview("input", ({ target }) => (target.inUse = true)),
);
addEventListener(
  "submit",
  inPreview("form", (event) => {
    event.preventDefault();
    const { name, valueAsNumber } = event.target.querySelector("input");
    wire.say("preview", { answer: ["set", name, Math.round(valueAsNumber) || 0], asked: null });
  }),
);
