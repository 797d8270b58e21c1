// Keeps the player on the run that Python's scene calls for. The player owns the iteration;
// Python moves it only by giving a new cue.
/* global Player, memory, morph, wire */
/* exported stage */

const POLL = 200;

const stage = {
  player: null,
  reel: null,
  cue: null,
  commands: [], // pressed while a change of the run was still on its way
  dragging: false,

  mount(parent) {
    if (!parent.isConnected || this.player?.root.parentElement === parent) return;
    this.player?.setPlaying(null);
    const root = parent.appendChild(Object.assign(document.createElement("div"), { className: "tc-stage" }));
    this.player = new Player(root, {
      command: (action) => this.command(action),
      moved: () => this.moved(),
      fetchFrames: async (iteration) => {
        const reply = await wire.ask("frames", { iteration });
        return reply?.key === this.reel?.key && reply?.frames;
      },
    });
    // The stage fills the window below whatever stands above it.
    const measure = () => {
      const top = root.getBoundingClientRect().top + root.closest("[data-testid=stMain]")?.scrollTop;
      if (root.offsetWidth) root.style.setProperty("--top", Math.round(top) + "px");
    };
    new ResizeObserver(measure).observe(root.closest("[data-testid=stMainBlockContainer]"));
    this.sync();
  },

  get present() {
    return Boolean(wire.data?.stage && this.player?.root.isConnected);
  },

  // Until the player has taken Python's cue, the iteration is Python's.
  iteration() {
    return this.cue === wire.data.cue && this.player?.reel ? this.at : wire.data.iteration;
  },

  position() {
    return { cue: wire.data.cue, i: this.iteration() };
  },

  moved() {
    this.at = this.player.iteration;
    dispatchEvent(new Event("playermoved"));
    memory.save();
    if (wire.data.stage?.remote && this.at !== wire.data.iteration) this.report();
  },

  // One report at a time, so that a drag never queues frames that are already out of date.
  report() {
    if (!wire.outbox.length) wire.say("rest", null, { hurry: false });
  },

  command(action) {
    if (!this.present) return;
    this.commands.push(action);
    this.runCommands();
  },

  runCommands() {
    const current = wire.settled && this.reel?.key === wire.data.stage?.key && this.cue === wire.data.cue;
    if (!this.present || !this.reel || this.player.reel !== this.reel || (wire.connected && !current)) return;
    for (const action of this.commands.splice(0)) {
      if (wire.data.stage.halves && ["step", "back"].includes(action))
        wire.say("half-step", action === "step" ? 1 : -1);
      else this.player.act(action);
    }
  },

  async sync() {
    if (!this.present) return this.leave();
    if (!wire.settled || this.dragging || this.asking) return;
    if (this.reel?.key !== wire.data.stage.key || this.reel.stale) return this.fetchReel();
    const cued = this.cue !== wire.data.cue;
    if (cued || this.glimpsed || this.player.reel !== this.reel) {
      const iteration = this.iteration();
      if (cued) this.player.setPlaying(null);
      Object.assign(this, { cue: wire.data.cue, glimpsed: false });
      this.player.load(this.reel, iteration);
    }
    this.runCommands();
    if (wire.data.stage.remote && this.at !== wire.data.iteration) this.report();
    this.follow();
  },

  leave() {
    this.player?.setPlaying(null);
    this.commands = [];
  },

  async fetchReel() {
    const asked = (this.asking = wire.data);
    this.player.root.ariaBusy = !this.reel?.stale;
    const reply = await wire.ask("reel", { iteration: this.iteration() });
    this.asking = null;
    this.player.root.ariaBusy = !reply || Boolean(reply.busy);
    if (reply?.frames) this.reel = reply;
    else if (reply && reply.key === wire.data.stage?.key) this.notice(reply);
    const current = Boolean(reply) && reply.key === wire.data.stage?.key;
    if ((current && reply.frames) || asked !== wire.data) this.sync();
    else if (!current || reply.busy) setTimeout(() => this.sync(), reply ? POLL : 5 * POLL);
  },

  // Progress, or why there is no run, takes the place of a picture that no longer holds.
  notice({ notice, busy }) {
    this.player.setPlaying(null);
    this.reel = this.player.reel = this.player.frame = null;
    if (!busy) this.commands = [];
    morph(this.player.root, notice);
  },

  // What takes longer than the run itself, such as its verdict, follows when it is ready.
  async follow() {
    const reel = this.reel;
    if (!reel.more || reel.following) return;
    reel.following = true;
    const reply = await wire.ask("more", { seen: reel.seen });
    if (reply?.key === reel.key) {
      Object.assign(reel, { more: reply.more || reply.stale, stale: reply.stale });
      if (this.player.reel === reel) this.player.add(reply);
      else reel.more = true;
    }
    setTimeout(() => ((reel.following = false), this.sync()), reply?.stale ? 0 : reply ? POLL / 2 : 5 * POLL);
  },
};
