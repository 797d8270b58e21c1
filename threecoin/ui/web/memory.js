// What outlives a reload or a lost server: the address, and this tab's copy of the visit (state/memory.py).
// It is kept in sessionStorage, which the browser clears when the tab closes.
/* global wire, stage */
/* exported memory */

const KEPT = "threecoin";
const EMBEDDING = location.search
  .slice(1)
  .split("&")
  .filter((field) => field.startsWith("embed"));
const withoutIteration = (query) => query.replace(/&i=\d+/, "");

function store(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null; // it is full, or barred in this frame
  }
}

const memory = {
  stored: store((storage) => JSON.parse(storage.getItem(KEPT))),
  travelling: true, // whether the address has just been reached, and so is no new place
  own: store((storage) => JSON.parse(storage.getItem(KEPT + "-own"))) ?? {},

  // What a visit that knows nothing of this tab is told first.
  hello() {
    const { kept, address, iteration, unsent } = wire.answered ? this.snapshot() : (this.stored ?? {});
    const here = wire.answered || withoutIteration(address ?? "") === withoutIteration(location.search);
    return {
      query: location.search,
      address: wire.host.address,
      language: navigator.language,
      cue: wire.data?.cue,
      memory: { kept, iteration, unsent, own: this.own, here, reloaded: !wire.answered },
    };
  },

  snapshot() {
    const box = document.getElementById("tc-typed");
    const unsent = box?.inUse ? box.value : undefined;
    return {
      kept: wire.data.kept,
      address: this.address(),
      iteration: stage.iteration(),
      unsent,
    };
  },

  address() {
    const query = wire.data.query.replace(/&i=\d+/, "&i=" + stage.iteration());
    return "?" + [query, ...EMBEDDING].join("&");
  },

  // A tab or a lesson's step is a place that Back returns to. At leisure, as browsers limit the rate.
  save() {
    if (this.timer || !wire.settled || !wire.answered) return;
    const [{ place }, was] = [wire.data, history.state?.place];
    const moved = was && (was.tab !== place.tab || String(was.lesson) !== String(place.lesson));
    const pushes = moved && !this.travelling;
    this.travelling = false;
    if (location.search === this.address() && was && !moved) return this.keep();
    history[pushes ? "pushState" : "replaceState"]({ place }, "", this.address());
    this.keep();
    this.timer = setTimeout(() => ((this.timer = null), this.save()), 120);
  },

  keep() {
    if (wire.answered) store((storage) => storage.setItem(KEPT, JSON.stringify(this.snapshot())));
  },

  // Data that may not go into the address are fetched once each, and dropped when Undo can no longer reach them.
  async keepOwn(names) {
    if (names.join() === this.names || !wire.answered) return;
    this.names = names.join();
    for (const name of names) this.own[name] ??= (await wire.ask("own", { name }))?.file;
    for (const name of Object.keys(this.own)) if (!this.names.includes(name)) delete this.own[name];
    store((storage) => storage.removeItem(KEPT + "-own"));
    // The latest data come first, and as many others as there is room for.
    for (let n = 1; n <= names.length; n++) {
      const some = Object.fromEntries(names.slice(0, n).map((name) => [name, this.own[name]]));
      store((storage) => storage.setItem(KEPT + "-own", JSON.stringify(some)));
    }
  },
};

addEventListener("popstate", ({ state }) => {
  memory.travelling = true;
  if (state?.place) wire.say("travel", state.place);
});
addEventListener("pagehide", () => memory.keep());
