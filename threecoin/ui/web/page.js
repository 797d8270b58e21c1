// Draws the markup that Python sends. A host calls `start`.
/* global drawCharts, memory, morph, stage, statusLine, wire */
/* exported page */

const page = {
  root: Object.assign(document.createElement("div"), { className: "tc-page" }),
  pressed: false,
  told: [],

  // Until Python has heard everything, what it sends is already out of date. And nothing may move between a
  // press and its click.
  draw() {
    const { data } = wire;
    if (!data || (this.root.firstChild && (!wire.settled || stage.dragging || this.pressed))) return;
    const before = this.drawn;
    this.drawn = data;
    document.documentElement.lang = data.language;
    document.title = data.title;
    if (data.presenting !== before?.presenting) delete this.root.dataset.sidebar;
    morph(this.root, data.page);
    for (const grid of this.root.querySelectorAll("[data-figures]")) {
      if (grid.drawn === grid.dataset.figures) continue;
      const wanted = JSON.parse((grid.drawn = grid.dataset.figures));
      drawCharts(grid, wanted.figures, wanted);
    }
    const elsewhere =
      before && (data.place.tab !== before.place.tab || data.place.lesson + "" !== before.place.lesson + "");
    if (elsewhere) document.getElementById("tc-main").scrollTop = 0;
    if (elsewhere || data.edition !== before?.edition) this.uncover();
    stage.mount(this.root.querySelector(".tc-stage"));
    stage.sync();
    this.tell();
    clearTimeout(this.polling);
    const waiting = this.root.querySelector("[data-waits]:not(.tc-stage *)");
    if (waiting) {
      this.polling = setTimeout(() => wire.say("rest", null, { hurry: false }), Number(waiting.dataset.waits) || 200);
    }
  },

  // A refusal, a question, progress or the newest line is brought into sight when it first stands there.
  tell() {
    const parts = [
      ...this.root.querySelectorAll("[role=alert], .tc-preview, .tc-question, [data-waits], [data-in-sight]"),
    ];
    const content = (part) => (part.matches("[data-waits], .tc-preview") ? part.className : part.textContent);
    const fresh = parts.filter((part) => part.offsetParent && !this.told.includes(content(part)));
    this.told = parts.map(content);
    if (fresh.length && !fresh.some((part) => part.closest("#tc-sidebar"))) this.uncover();
    fresh.forEach((part) => part.scrollIntoView({ block: "nearest" }));
    // What scrolls sideways can be reached by keys.
    for (const part of this.root.querySelectorAll(".tc-formula"))
      if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  },

  // On a phone, the sidebar lies over what there is to see.
  uncover() {
    if (document.getElementById("tc-shade").offsetWidth) delete this.root.dataset.sidebar;
  },
};

addEventListener(
  "pointerdown",
  ({ target }) => (page.pressed = Boolean(target.closest?.("button, summary, .tc-check"))),
);
for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => page.pressed && setTimeout(() => ((page.pressed = false), page.draw())));
}

addEventListener("click", ({ target }) => {
  if (!target.closest?.("[data-toggles-sidebar]")) return;
  page.root.dataset.sidebar = document.getElementById("tc-sidebar").offsetWidth ? "closed" : "open";
});

wire.listeners.push((data) => {
  page.draw();
  statusLine.draw();
  memory.save();
  memory.keepOwn(data.kept.own);
});

// For tests and benchmarks: whether the page has caught up with all that was done to it.
window.threecoinIdle = () =>
  wire.known &&
  page.drawn === wire.data &&
  !(wire.outbox.length || wire.sending || wire.away || memory.timer || statusLine.shown.has("sending")) &&
  !(stage.asking || (stage.present && stage.reel?.more));

// A host calls it again if it has another parent for the page, or another visit.
export function start(parent, host) {
  if (page.root.parentElement !== parent) parent.append(page.root, statusLine.element);
  if (!wire.host) {
    const onload = () => dispatchEvent(new Event("plotlyloaded"));
    const load = async () =>
      document.head.append(Object.assign(document.createElement("script"), { src: await host.plotly(), onload }));
    addEventListener("plotlywanted", load, { once: true });
    wire.host = host;
    if (host.first) {
      stage.reel = host.first.reel;
      wire.hear(host.first.said);
    }
  }
  wire.flush();
}
