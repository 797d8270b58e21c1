// Shows the definition that a term carries (report/glossary.py), in a card beside it.

const definition = {
  card: null,
  term: null,

  open(term) {
    const made = (name, textContent = "") => Object.assign(document.createElement(name), { textContent });
    const { dataset } = term;
    const card = Object.assign(made("div"), { className: "tc-definition", tabIndex: -1 });
    card.setAttribute("role", "dialog");
    card.setAttribute("aria-label", dataset.term);
    card.append(made("b", dataset.term), made("span", dataset.other), made("p", dataset.definition));
    // An offline report has no lessons, and a lesson needs no link to itself.
    const page = term.closest(".tc-page");
    if (page && !page.querySelector(`[data-teaches="${dataset.lesson}"]`)) {
      const link = card.appendChild(made("button", dataset.more));
      Object.assign(link.dataset, { act: "worked-out", value: JSON.stringify(dataset.entry) });
    }
    (page?.parentElement ?? document.body).append(card);
    const { left, top, bottom } = term.getClientRects()[0];
    const fitsBelow = bottom + card.offsetHeight + 12 < innerHeight;
    card.style.left = `${Math.max(8, Math.min(left, document.documentElement.clientWidth - card.offsetWidth - 8))}px`;
    card.style.top = `${fitsBelow ? bottom + 6 : Math.max(8, top - card.offsetHeight - 6)}px`;
    card.focus({ preventScroll: true });
    Object.assign(this, { card, term, top });
  },

  close() {
    if (this.card?.contains(document.activeElement)) this.term.focus({ preventScroll: true });
    this.card?.remove();
    this.card = this.term = null;
  },

  toggle(term) {
    const opens = term && term !== this.term;
    this.close();
    if (opens) this.open(term);
  },

  // Whether the key was for the glossary. Any other puts the card away, and then has its usual use.
  takes({ target, key, shiftKey }) {
    const presses = key === "Enter" || key === " ";
    if (presses && target.matches?.(".tc-gloss")) this.toggle(target);
    else if (!this.card || key === "Shift") return false;
    else if (key === "Tab" && !shiftKey && target === this.card && target.lastChild.matches("button"))
      target.lastChild.focus();
    else if (presses && target.matches(".tc-definition button")) target.click();
    else {
      this.close();
      return key === "Escape" || presses;
    }
    return true;
  },
};

addEventListener("click", ({ target }) => {
  if (!target.closest?.(".tc-definition") || target.matches("button")) definition.toggle(target.closest?.(".tc-gloss"));
});
// Safari on a phone sends no click for a touch on plain text.
addEventListener("pointerdown", ({ target }) => target.closest?.(".tc-definition, .tc-gloss") || definition.close());
addEventListener(
  "keydown",
  (event) => {
    if (!definition.takes(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);
for (const type of ["scroll", "resize"]) {
  addEventListener(
    type,
    () => definition.term?.getClientRects()[0]?.top === definition.top || definition.close(),
    true,
  );
}
