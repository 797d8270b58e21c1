// The one line to Python for everything that is not a Streamlit widget; wire.py is its other end.
// A message stays in the outbox until Python has heard it, so none is lost or overtaken.
/* global memory, stage, ROOT */
/* exported wire */

const wire = {
  data: null, // what Python last said
  outbox: [],
  count: 0,
  givingWay: null,
  connected: true,
  lost: false, // whether Python may have forgotten this visit
  listeners: [],

  // `hurry: false` is for news that changes nothing on the page, so that nothing waits for it.
  say(act, value = null, { hurry = true } = {}) {
    if (!this.data) return;
    this.outbox.push({ n: ++this.count, act, value, hurry, basis: this.data.basis, ...stage.position() });
    this.flush();
  },

  // One of Streamlit's widgets is about to speak. Streamlit can drop a click if more is said right behind it,
  // so the wire waits; and the player waits too, so that a Step acts on the run that the widget asks for.
  giveWay() {
    clearTimeout(this.givingWay);
    this.givingWay = setTimeout(() => this.takeTurn(true), 400);
  },

  takeTurn(unsure) {
    clearTimeout(this.givingWay);
    this.givingWay = null;
    if (unsure)
      this.say("rest"); // once this is heard, so has the widget been
    else if (this.outbox.length) this.flush();
  },

  flush() {
    if (this.givingWay) return;
    const visit = this.data?.visit ?? memory.stored?.visit ?? "none";
    this.send?.("said", { visit, messages: this.outbox, memory: this.lost ? memory.recall() : null, at: Date.now() });
  },

  get settled() {
    return Boolean(this.data) && !this.lost && !this.givingWay && !this.outbox.some((message) => message.hurry);
  },

  hear(data) {
    const stranger = data.visit !== this.data?.visit;
    if (stranger && !data.resumed && (this.data || memory.stored || data.waiting)) {
      // A new session knows only the address that the page was first opened with. Tell it the rest.
      if (this.greeted === data.visit) return;
      Object.assign(this, { greeted: data.visit, lost: true });
      return this.flush();
    }
    if (stranger && this.data && !this.outbox.some((message) => message.hurry)) stage.cue = data.cue;
    const [wasLost, cued] = [this.lost, data.cue !== this.data?.cue && data.heard === this.data?.heard];
    Object.assign(this, { data, lost: !this.connected });
    this.outbox = this.outbox.filter((message) => message.n > data.heard);
    if (this.givingWay && cued) this.takeTurn(false);
    if (wasLost) this.flush(); // or the memory would travel with every later click
    this.listeners.forEach((listener) => listener(data));
  },

  // Asks without changing anything. Gives null if there is no answer.
  async ask(what, details) {
    const body = JSON.stringify({ visit: this.data.visit, what, ...details });
    const response = await fetch(ROOT + "ask", { method: "POST", body }).catch(() => null);
    return response?.ok ? response.json().catch(() => null) : null;
  },
};

// After a break Streamlit may rerun nothing, so the wire speaks first.
new MutationObserver(([{ target }]) => {
  const connected = target.dataset.testConnectionState === "CONNECTED";
  if (connected === wire.connected) return;
  Object.assign(wire, { connected, lost: true });
  wire.flush();
  stage.runCommands();
}).observe(document.querySelector("[data-test-connection-state]"), { attributeFilter: ["data-test-connection-state"] });
