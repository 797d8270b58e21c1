// The keyboard and a presenter's clicker.
/* global PLAYER_KEYS, stage, wire */

const CLICKER = { PageDown: "step", PageUp: "back", ArrowDown: "step", ArrowUp: "back" };
const SIDEWAYS = { ArrowRight: "step", ArrowLeft: "back" }; // which some clickers send
let tabbed = false; // someone who tabbed to a control needs its own keys; after a click, they drive the run

// In the lessons a press first takes the player where the step's text says, and only then goes to Python
// (state/lesson_flow.py). Each press waits for the page that the one before it asked for.
const clicker = {
  presses: [],

  press(action) {
    if (!wire.data.clicker) return stage.command(action);
    if (this.presses.push(action) === 1) this.work();
  },

  work() {
    const { clicker: plan, cue, stage: wanted } = wire.data;
    const loaded = stage.present && stage.reel?.key === wanted.key && stage.cue === cue && !stage.commands.length;
    const refused = stage.present && !stage.reel && stage.player.root.querySelector("[role=alert]");
    if (!wire.settled || (plan?.until && wanted && !loaded && !refused)) return setTimeout(() => this.work(), 30);
    const forward = this.presses.shift() === "step";
    if (plan && !(plan.until && loaded && this.drive(plan, forward))) wire.say("clicker", forward ? 1 : -1);
    if (this.presses.length) this.work();
  },

  drive({ from, until, play }, forward) {
    const at = stage.iteration();
    const playing = stage.player.timer !== null;
    if (forward ? at >= Math.min(until, stage.reel.last) : at <= from && !playing) return false;
    stage.command(forward ? (playing ? "run" : play ? "play" : "step") : play ? from : "back");
    return true;
  },
};

let stepOnShow;
function followLesson() {
  const plan = wire.data.clicker;
  document.documentElement.toggleAttribute("data-asking", Boolean(plan?.asking) && stage.iteration() === plan.from);
  if (String(plan?.step) !== stepOnShow && stage.player?.revealed) stage.player.reveal(false);
  stepOnShow = String(plan?.step);
}
wire.listeners.push(followLesson);
addEventListener("playermoved", () => {
  followLesson();
  const plan = wire.data.clicker;
  if (plan?.asking && wire.settled && stage.iteration() !== plan.from) wire.say("rest"); // too late to predict
});

// Arrow keys move among the buttons of a tab list, or the tosses of the table.
function rove(event) {
  const group = event.target.closest("[data-rove]");
  const buttons = (within) => [...(within?.querySelectorAll("button") ?? [])];
  const all = buttons(group);
  if (!all.length || !event.key.startsWith("Arrow")) return false;
  const row = event.target.closest("[role=row]");
  const beside = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const next = by ? all[all.indexOf(event.target) + by] : buttons(beside)[buttons(row).indexOf(event.target)];
  (event.target === group ? all[0] : next)?.focus();
  return true;
}

function hasOwnUse({ target, key }) {
  if (key.startsWith("Page")) return false;
  if (target.matches("select")) return tabbed || !SIDEWAYS[key];
  if (target.closest("textarea, .tc-sheet, dialog, input:not(.tc-scrubber, [type=checkbox]), [role=slider]"))
    return true;
  return tabbed && Boolean(target.closest(key === " " ? "button, input, summary" : ".tc-table, .tc-formula"));
}

// In a box, Ctrl+Z takes back what is being typed, and otherwise the last change to the run, as anywhere.
function undo({ target, key, shiftKey }) {
  const act = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  if (!act || target.matches("textarea")) return false;
  if (target.inUse) Object.assign(target, { inUse: false, value: target.defaultValue });
  else wire.say(act);
  return true;
}

function onKey(event) {
  if (event.key === "Tab") tabbed = true;
  if (!wire.data || !event.target.closest || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (!undo(event)) return;
  } else if (!(tabbed && rove(event))) {
    if (hasOwnUse(event)) return;
    const { clicker: inLessons, presenting } = wire.data;
    if (SIDEWAYS[event.key] && presenting && inLessons) clicker.press(SIDEWAYS[event.key]);
    else if (PLAYER_KEYS[event.key] && stage.present) stage.command(PLAYER_KEYS[event.key]);
    else if (CLICKER[event.key] && (presenting || (inLessons && event.key.startsWith("Page"))))
      clicker.press(CLICKER[event.key]);
    else return;
  }
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => (tabbed = false), true);
