// Plays the frames that Python made (report/stage/reel.py), in the page and in the offline report alike.
/* global morph, painter, plot, stackGrips */
/* exported Player, PLAYER_KEYS */

const PLAYER_KEYS = { ArrowRight: "step", ArrowLeft: "back", p: "play", " ": "play", Home: "reset", End: "run" };
const LOOK_AHEAD = 8;

class Player {
  // hooks, all optional: command(action) takes the buttons' presses; moved() is told of each new iteration;
  // fetchFrames(iteration) gives the frames around one that a long run did not bring.
  constructor(root, hooks = {}) {
    Object.assign(this, { root, hooks, iteration: 0, timer: null });
    const command = hooks.command ?? ((action) => this.act(action));
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-play]");
      if (button) command(button.dataset.play);
      if (target.closest("[data-reveal]")) this.reveal(!this.revealed);
    });
    root.addEventListener("input", ({ target }) => target.matches(".tc-scrubber") && command(Number(target.value)));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => setTimeout(() => this.plot(), 100));
  }

  load(reel, iteration) {
    morph(this.root, reel.markup);
    Object.assign(this, { reel, paint: painter(this.root), frames: new Map(), frame: null });
    this.charts = [...this.root.querySelectorAll(".tc-chart")];
    this.scrubber = this.root.querySelector(".tc-scrubber");
    this.pastRows = [...this.root.querySelectorAll("[data-past]")];
    this.add(reel);
    this.reveal(this.revealed);
    this.setPlaying(this.timer);
    this.seek(iteration, "calm");
  }

  // More of the same reel: frames, slots that hold throughout, or slots for its last frame alone.
  add({ frames = [], slots, ending }) {
    for (const frame of frames) if (!this.frames.has(frame.i)) this.frames.set(frame.i, frame);
    this.reel.frames = [...this.frames.values()];
    if (slots) this.paint((this.reel.slots = { ...this.reel.slots, ...slots }));
    if (ending) Object.assign(this.frames.get(this.reel.last).slots, ending);
    if (ending && this.frame?.i === this.reel.last) this.paint(ending);
  }

  // The start of another run, shown while a drag lasts.
  glimpse({ frames: [frame], figures, last }) {
    this.setPlaying(null);
    this.scrubber.max = last;
    this.iteration = 0;
    this.show(frame, "drag", figures, true);
  }

  act(action) {
    const playing = this.timer !== null;
    this.setPlaying(null);
    if (action === "play") return playing || this.play();
    const to = { reset: 0, back: this.iteration - 1, step: this.iteration + 1, run: this.reel.last }[action];
    this.seek(to ?? action, action === "step" ? "step" : to === undefined ? "drag" : "calm");
  }

  play() {
    if (this.iteration >= this.reel.last) this.seek(0, "drag");
    const tick = () => {
      const [next, dwell] = this.reel.pace.find(([stop]) => stop > this.iteration) ?? [this.reel.last, 0];
      this.root.style.setProperty("--dwell", dwell + "ms");
      this.seek(next, "play");
      this.setPlaying(next < this.reel.last ? setTimeout(tick, dwell) : null);
    };
    this.setPlaying(setTimeout(tick, this.iteration ? 0 : 250));
  }

  setPlaying(timer) {
    if (timer !== this.timer) clearTimeout(this.timer);
    this.timer = timer;
    const button = this.root.querySelector(".tc-play");
    const label = timer === null ? button?.dataset.playLabel : button?.dataset.pauseLabel;
    if (button?.textContent !== label) button.textContent = label; // or a Step would lay the page out twice
  }

  seek(to, pace) {
    const from = this.iteration;
    this.iteration = Math.max(0, Math.min(this.reel.last, to));
    const known = [...this.frames.keys()];
    // With nobody to ask for the frames between, a move goes on to the next that there is.
    const onward = this.hooks.fetchFrames
      ? known
      : known.filter((i) => (i - this.iteration) * (this.iteration - from) >= 0);
    const nearest = onward.reduce((a, b) => (Math.abs(b - this.iteration) < Math.abs(a - this.iteration) ? b : a));
    if (!this.hooks.fetchFrames) this.iteration = nearest;
    if (Number(this.scrubber.max) !== this.reel.last) this.scrubber.max = this.reel.last;
    this.show(this.frames.get(nearest), pace);
    this.hooks.moved?.();
    if (this.hooks.fetchFrames && pace !== "play") this.fillGaps();
  }

  async fillGaps() {
    const lacks = (i) => i >= 0 && i <= this.reel.last && !this.frames.has(i);
    if (this.fetching || ![0, -1, 1, -LOOK_AHEAD, LOOK_AHEAD].some((by) => lacks(this.iteration + by))) return;
    const reel = (this.fetching = this.reel);
    const frames = await this.hooks.fetchFrames(this.iteration);
    this.fetching = null;
    if (reel !== this.reel) return this.fillGaps();
    if (!frames) return;
    this.add({ frames });
    if (this.frame.i !== this.iteration) this.seek(this.iteration, "drag");
  }

  show(frame, pace, figures = this.reel.figures, hurried = false) {
    const animated = pace === "step" && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const flights = animated
      ? [...this.root.querySelectorAll("[data-flies]")].map((result) => this.flight(result))
      : [];
    this.scrubber.value = this.iteration;
    this.root.toggleAttribute("data-ended", this.iteration >= Number(this.scrubber.max));
    if (frame === this.frame) return;
    if (this.root.dataset.pace !== pace) this.root.dataset.pace = pace;
    flights.forEach((fly) => fly?.());
    Object.assign(this, { frame, figures });
    this.paint(frame.slots);
    stackGrips(this.root);
    for (const row of this.pastRows) row.hidden = Number(row.dataset.past) >= frame.i;
    this.stepped ||= frame.i > 0;
    this.plot(hurried);
  }

  // The M-step's result travels to the value that it replaces; only then do the rows move.
  // It is measured before anything changes and flown after, so that the page is laid out only once.
  flight(result) {
    const target = this.root.querySelector(`[data-lands="${result.dataset.flies}"]`);
    if (!target) return null;
    const [from, to] = [result, target].map((element) => element.getBoundingClientRect());
    const copy = document.createElement("b");
    Object.assign(copy, { className: "tc-flying", ariaHidden: true });
    copy.dataset.text = result.textContent;
    copy.style.cssText = `left:${from.x}px;top:${from.y}px;--mark:${getComputedStyle(result).getPropertyValue("--mark")}`;
    const way = { translate: ["0 0", `${to.x - from.x}px ${to.y - from.y}px`], opacity: [1, 1, 1, 0] };
    return () => {
      this.root.appendChild(copy).animate(way, { duration: 340, easing: "ease-in-out" }).onfinish = () => copy.remove();
      target.animate({ scale: [1, 1.12, 1] }, { duration: 260, delay: 240 });
      result.parentElement.animate({ opacity: [0.25, 0.25, 0.25, 1] }, { duration: 900 });
    };
  }

  reveal(revealed) {
    this.revealed = Boolean(revealed);
    this.root.toggleAttribute("data-revealed", this.revealed);
    this.plot();
  }

  plot(hurried = false) {
    if (!this.frame) return;
    const heads = [...this.frame.heads];
    const until = (trace) => {
      const past = (values) => values?.filter((_, n) => trace.x[n] === null || trace.x[n] <= this.frame.x);
      return { x: past(trace.x), y: past(trace.y), customdata: past(trace.customdata) };
    };
    const changes = { past: until, head: () => heads.shift(), truth: () => ({ visible: this.revealed }) };
    if (!this.stepped) changes.secret = () => ({ x: [], y: [] });
    this.figures.forEach(({ data, layout }, place) => {
      plot(
        this.charts[place],
        { layout, data: data.map((trace) => ({ ...trace, ...changes[trace.meta]?.(trace) })) },
        { hurried },
      );
    });
  }
}
