// Keeps the player on the run that Python's scene calls for. The player owns the iteration;
// Python moves it only by giving a new cue.
/* global checkAttempt, POLL, Player, memory, morph, page, wire */
/* exported stage */

const stage = {
  player: null,
  reel: null,
  cue: null,
  commands: [], // pressed while a change of the run was still on its way
  dragging: false,

  mount(root) {
    if (!root || this.player?.root === root) return;
    this.player?.setPlaying(null);
    this.player = new Player(root, {
      command: (action) => this.command(action),
      moved: () => this.moved(),
      fetchFrames: async (iteration) => {
        const reply = await wire.ask("frames", { iteration });
        return reply?.key === this.reel?.key && reply?.frames;
      },
    });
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

  report() {
    wire.say("rest", null, { hurry: false });
  },

  command(action) {
    if (!this.present && wire.settled) return;
    this.commands.push(action);
    this.runCommands();
  },

  runCommands() {
    const current = wire.settled && this.reel?.key === wire.data.stage?.key && this.cue === wire.data.cue;
    if (!this.present || !this.reel || this.player.reel !== this.reel || (!wire.away && !current)) return;
    for (const action of this.commands.splice(0)) {
      if (action === "step" && checkAttempt()) continue;
      if (wire.data.stage.halves && ["step", "back"].includes(action))
        wire.say("half-step", action === "step" ? 1 : -1);
      else if (wire.data.stage.halves && action === "reset") wire.say("working-reset");
      else this.player.act(action);
    }
  },

  async sync() {
    if (!wire.settled || page.drawn !== wire.data || this.dragging || this.asking) return;
    if (!this.present) return this.leave();
    if (this.reel?.key !== wire.data.stage.key || this.reel.stale) return this.fetchReel();
    const cued = this.cue !== wire.data.cue;
    if (cued || this.glimpsed || this.player.reel !== this.reel) {
      const iteration = this.iteration();
      if (cued) this.player.setPlaying(null);
      this.player.revealed &&= this.truth === wire.data.truth;
      Object.assign(this, { cue: wire.data.cue, truth: wire.data.truth, glimpsed: false });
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
    this.player.root.setAttribute("aria-busy", !this.reel?.stale);
    const reply = await wire.ask("reel", { iteration: this.iteration() });
    this.asking = null;
    this.player.root.setAttribute("aria-busy", Boolean(reply?.busy));
    if (reply?.frames) this.reel = reply;
    else if (reply && reply.key === wire.data.stage?.key) this.notice(reply);
    const current = Boolean(reply) && reply.key === wire.data.stage?.key;
    if ((current && reply.frames) || asked !== wire.data) this.sync();
    else if (!current || reply.busy) setTimeout(() => this.sync(), reply ? this.pause() : 5 * POLL);
  },

  // Progress, or why there is no run, takes the place of a picture that no longer holds.
  notice({ notice, busy }) {
    this.player.setPlaying(null);
    this.reel = this.player.reel = this.player.frame = null;
    if (!busy) this.commands = [];
    morph(this.player.root, notice);
    page.tell();
  },

  // What takes longer than the run itself, such as its verdict, follows when it is ready.
  async follow() {
    const reel = this.reel;
    if (!reel.more || reel.following) return;
    reel.following = true;
    const reply = await wire.ask("more", { seen: reel.seen });
    if (reply?.key === reel.key) {
      Object.assign(reel, { more: reply.more || reply.stale, stale: reply.stale });
      if (reply.notice) this.notice(reply);
      else if (this.player.reel === reel) this.player.add(reply);
      else reel.more = true;
    }
    const pause = reply?.stale ? 0 : reply ? this.pause() - POLL / 2 : 5 * POLL;
    setTimeout(() => ((reel.following = false), this.sync()), pause);
  },

  // Progress says when to ask again.
  pause() {
    return Number(this.player.root.querySelector("[data-waits]")?.dataset.waits) || POLL;
  },
};
