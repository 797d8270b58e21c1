// A quiet line at the foot of the page, for what Python cannot say just then. It sends the words ahead.
/* global wire */
/* exported statusLine */

const statusLine = {
  element: Object.assign(document.createElement("p"), { className: "tc-status" }),
  shown: new Map(),

  // `detail`, such as a percentage, follows the words.
  toggle(name, on, detail = "") {
    if (on) this.shown.set(name, detail);
    else this.shown.delete(name);
    this.draw();
  },

  // For a moment; or, for a failure, until the next thing is done.
  flash(name, failure = false) {
    this.toggle(name, true);
    const clear = () => this.toggle(name, false);
    if (failure) addEventListener("pointerdown", clear, { once: true });
    else setTimeout(clear, 1800);
  },

  draw() {
    const words = { ...wire.host.statuses, ...wire.data?.statuses };
    this.element.textContent = [...this.shown].map(([name, detail]) => `${words[name] ?? ""} ${detail}`).join(" ");
  },
};
statusLine.element.setAttribute("role", "status");
