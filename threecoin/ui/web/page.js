// What Streamlit's components call when they are drawn (components.py), and the clicks that go by wire.
/* global drawCharts, memory, morph, stage, wire */
/* exported panels */

// Markup from Python that is changed in place: the navigation, and the start's sliders.
const panels = {
  mounted: {},

  show(name, markup) {
    const panel = this.mounted[name];
    if (panel?.root.isConnected) morph(panel.root, markup);
  },

  // Until Python has heard everything, what it sends is already out of date.
  refresh() {
    for (const [name, { root, markup }] of Object.entries(this.mounted)) {
      if (!root.firstChild || (wire.settled && !stage.dragging)) this.show(name, markup);
    }
  },
};

const rootIn = (parent) => (parent.root ??= parent.appendChild(document.createElement("div")));

export const mounts = {
  ear: ({ setStateValue }) => {
    const first = !wire.send;
    wire.send = setStateValue;
    if (first && wire.lost) wire.flush();
  },
  mouth: ({ data }) => wire.hear(data),
  stage: ({ parentElement }) => stage.mount(parentElement),
  charts: ({ parentElement, data }) => drawCharts(rootIn(parentElement), data.figures, data),
  panel: ({ parentElement, data }) => {
    panels.mounted[data.name] = { root: rootIn(parentElement), markup: data.markup };
    panels.refresh();
  },
};

// For tests and benchmarks: whether the page has caught up with all that was done to it.
window.threecoinIdle = () =>
  wire.settled && !wire.outbox.length && !memory.timer && !stage.asking && !(stage.present && stage.reel?.more);

wire.listeners.push((data) => {
  if (document.documentElement.lang !== data.language) document.documentElement.lang = data.language;
  panels.refresh();
  stage.sync();
  memory.save();
  memory.keepOwn(data.kept.own);
});

addEventListener(
  "click",
  ({ target, detail }) => {
    const button = target.closest?.("button[data-act]");
    if (button) {
      if (detail > 1 && "once" in button.dataset) return; // the second half of a double click would hit its successor
      button.closest("[popover]:popover-open")?.hidePopover();
      wire.say(button.dataset.act, JSON.parse(button.dataset.value ?? "null"));
      if ("plays" in button.dataset) stage.command("play");
    } else if (target.closest?.("[role=option], .stButton button, .stCheckbox")) {
      wire.giveWay();
    }
  },
  true,
);

addEventListener(
  "keydown",
  ({ target, key }) => key === "Enter" && target.ariaExpanded === "true" && wire.giveWay(),
  true,
);
const isTypedInto = (target) => target.matches?.(".stTextArea textarea, .stNumberInput input");
addEventListener("input", ({ target }) => isTypedInto(target) && (target.edited = true));
addEventListener("focusout", ({ target }) => target.edited && ((target.edited = false), wire.giveWay()));

addEventListener("pointerdown", ({ target }) => {
  if (!wire.data || !target.closest) return;
  if (target.closest(".tc-stage")) {
    // A touch on a button leaves the focus where it was, and with it whatever was typed there.
    if (target.closest("button") && document.activeElement?.matches("input, textarea")) document.activeElement.blur();
  } else if (stage.iteration() !== wire.data.iteration && !target.closest("[data-act], [data-place]")) {
    stage.report();
  }
});
