// The keyboard and a presenter's clicker.
/* global PLAYER_KEYS, stage, wire */

const CLICKER = { PageDown: "step", PageUp: "back", ArrowDown: "step", ArrowUp: "back" };
const lessonButton = (name) => document.querySelector(`.st-key-lesson-${name} button`);
let tabbed = false; // someone who tabbed to a control needs its own keys; after a click, they drive the run

// In a lesson the clicker turns the pages, but first runs EM where a prediction waits to be tried.
function click(action) {
  if (!lessonButton("next")) return stage.command(action);
  if (action === "back") return lessonButton("previous").click();
  const untried = wire.data.predicting && stage.present && stage.iteration() < stage.reel?.last;
  return untried ? stage.command("run") : lessonButton("next").click();
}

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
  if (target.matches("[role=combobox]")) return target.ariaExpanded === "true" || (tabbed && !["ArrowLeft", "ArrowRight"].includes(key));
  if (target.closest("textarea, select, .tc-sheet, input:not(.tc-scrubber, [type=checkbox]), [role=listbox], [role=grid], [role=slider]")) return true;
  return tabbed && Boolean(target.closest(key === " " ? "button, input, summary" : "[role=radiogroup], .tc-table"));
}

function onKey(event) {
  if (event.key === "Tab") tabbed = true;
  if (!wire.data || !event.target.closest || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key !== "z" || event.target.closest("textarea, input[type=number]")) return;
    wire.say("undo");
  } else if (!(tabbed && rove(event))) {
    if (hasOwnUse(event)) return;
    if (PLAYER_KEYS[event.key] && stage.present) stage.command(PLAYER_KEYS[event.key]);
    else if (CLICKER[event.key] && wire.data.presenting) click(CLICKER[event.key]);
    else return;
  }
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => (tabbed = false), true);
