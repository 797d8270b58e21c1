// The working's answer box, and keeping its newest line in sight.
/* global wire */

addEventListener("submit", (event) => {
  const form = event.target.closest("form[data-act]");
  if (!form) return;
  event.preventDefault();
  wire.say(form.dataset.act, [form.dataset.about, form.elements.typed.value]);
});

// A redraw must not wipe what is being typed; the next question must.
addEventListener(
  "input",
  ({ target }) => target.closest?.(".tc-attempt") && (target.inUse = target.form.dataset.about),
);

let lineInSight = null;
wire.listeners.push(({ query }) => {
  setTimeout(() => {
    const box = document.querySelector(".tc-attempt input");
    if (box?.inUse && box.inUse !== box.form.dataset.about) Object.assign(box, { inUse: false, value: "" });
    for (const formula of document.querySelectorAll(".katex-display")) {
      if (formula.scrollWidth > formula.clientWidth) formula.tabIndex = 0; // so that keys can scroll it
    }
    const line = new URLSearchParams(query).get("line");
    if (line !== lineInSight) document.querySelector(".st-key-derived-newest")?.scrollIntoView({ block: "nearest" });
    lineInSight = line;
  }, 100);
});
