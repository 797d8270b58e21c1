// The one line to Python; wire.py is its other end. A message stays in the outbox until Python has heard it,
// so none is lost or overtaken.
/* global memory, stage, statusLine */
/* exported wire */

const POLL = 200;

const wire = {
  // The host carries things. Each of ask(json), upload(details, file) and download(json) promises Python's
  // answer, or null if there is none. plotly() promises the address of plotly.js.
  host: null,
  data: null, // what Python last said
  outbox: [],
  count: 0,
  sent: 0,
  sending: false,
  answered: false, // whether Python has ever spoken. A host may have a first screen ready before that
  known: false, // whether Python has had this tab's hello
  away: false,
  listeners: [],

  // `hurry: false` is for news that nothing has to wait for. The next of its kind replaces it.
  say(act, value = null, { hurry = true } = {}) {
    if (!this.data) return;
    const last = this.outbox.at(-1);
    if (last?.act === act && !last.hurry && last.n > this.sent) this.outbox.pop();
    this.outbox.push({ n: ++this.count, act, value, hurry, basis: this.data.basis, ...stage.position() });
    this.flush();
  },

  async flush() {
    if (this.sending) return;
    clearTimeout(this.retry);
    Object.assign(this, { sending: true, sent: this.count });
    const reply = await this.host.ask({ what: "say", messages: this.outbox, hello: !this.known && memory.hello() });
    this.sending = false;
    this.setAway(!reply);
    if (!reply) return (this.retry = setTimeout(() => this.flush(), 5 * POLL));
    this.known = !reply.stranger;
    this.answered ||= this.known;
    if (this.known) this.hear(reply);
    if (this.outbox.length || !this.known) this.flush();
  },

  setAway(away) {
    if (away === this.away) return;
    this.away = away;
    statusLine.toggle("away", away);
    if (away) stage.runCommands();
  },

  hear(data) {
    this.data = data;
    this.outbox = this.outbox.filter((message) => message.n > data.heard);
    this.listeners.forEach((listener) => listener(data));
  },

  get settled() {
    return Boolean(this.data) && !this.outbox.some((message) => message.hurry);
  },

  // Resolves once Python has heard all that was said so far, or cannot be reached.
  async catchUp() {
    this.say("rest");
    while (!this.settled && !this.away) await new Promise((later) => setTimeout(later, 10));
  },

  // Asks without changing anything. Gives null if there is no answer.
  async ask(what, details) {
    const reply = await this.host.ask({ what, ...details });
    if (reply && !reply.stranger) return reply;
    this.flush();
    return null;
  },
};
