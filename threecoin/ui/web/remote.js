// The scrubber, the timer behind Play, the keyboard and the address bar. Python decides every iteration.

const KEYS = { ArrowRight: "step", ArrowLeft: "back", p: "play", " ": "play", Home: "reset", End: "run" };
const CLICKER = { PageDown: "step", PageUp: "back", ArrowDown: "step", ArrowUp: "back" };
const HINTS = { step: "→", back: "←", play: "P", reset: "Home", run: "End" };
const button = (action) => document.querySelector(`.st-key-${action} button`);

// In a lesson the clicker turns the pages, but first runs EM where a prediction waits to be tried.
function clickerAction(key, predicting) {
  const action = CLICKER[key];
  if (!action || !button("lesson-next")) return action;
  const range = document.querySelector(".tc-scrubber input");
  if (action === "back") return "lesson-previous";
  return predicting && range && range.value !== range.max ? "run" : "lesson-next";
}

function onKey(event, page) {
  const action = KEYS[event.key] ?? (page.presenting && clickerAction(event.key, page.predicting));
  if (!button(action) || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.target;
  const typing = target.closest("textarea, input:not([type=range], [type=checkbox]), [role=listbox], [role=grid]");
  const sliding = target.closest("[data-testid=stSlider]");
  // Someone who tabbed to a control needs its own keys; after a click, the keys still drive the run.
  const tabbedTo = page.tabbed && target.closest(event.key === " " ? "button, input" : "[role=radiogroup], .tc-table");
  if ((typing || sliding || tabbedTo) && !event.key.startsWith("Page")) return;
  event.preventDefault();
  event.stopPropagation();
  button(action).click();
}

function pageState() {
  if (!window.threecoinPage) {
    const page = (window.threecoinPage = {});
    addEventListener("keydown", (event) => (event.key === "Tab" ? (page.tabbed = true) : onKey(event, page)), true);
    addEventListener("pointerdown", () => (page.tabbed = false), true);
  }
  return window.threecoinPage;
}

// Replaced rather than pushed, so that Back leaves the page; and at leisure, as browsers limit the rate.
function keepAddress(page) {
  if (page.addressTimer) return;
  const write = () => history.replaceState(history.state, "", "?" + page.query);
  write();
  page.addressTimer = setTimeout(() => {
    page.addressTimer = null;
    if (location.search !== "?" + page.query) write();
  }, 350);
}

function build(parentElement) {
  const root = parentElement.appendChild(document.createElement("div"));
  root.className = "tc-scrubber";
  root.range = root.appendChild(Object.assign(document.createElement("input"), { type: "range" }));
  root.label = root.appendChild(document.createElement("span"));
  root.range.oninput = () => {
    root.wanted = Number(root.range.value);
    if (root.sent === undefined) seek(root);
  };
  return root;
}

// One request at a time: a drag then never queues up frames that are already out of date.
function seek(root) {
  root.sent = root.wanted;
  root.send("seek", root.sent);
  clearTimeout(root.retry);
  root.retry = setTimeout(() => settle(root), 1000);
}

function settle(root) {
  clearTimeout(root.retry);
  if (root.sent !== undefined && root.wanted !== root.sent) return seek(root);
  root.sent = undefined;
  root.range.value = root.player.iteration;
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (document.documentElement.lang !== data.language) document.documentElement.lang = data.language;
  keepAddress(Object.assign(pageState(), data));
  if (!data.player) return;

  const root = (parentElement.root ??= build(parentElement));
  const player = (root.player = data.player);
  root.send = setTriggerValue;
  root.range.max = player.last;
  root.range.setAttribute("aria-label", player.name);
  root.label.textContent = player.position;
  root.label.dataset.widest = player.widest;
  settle(root);
  for (const [action, key] of Object.entries(HINTS)) button(action)?.setAttribute("title", key);
  clearInterval(root.timer);
  if (player.delay) root.timer = setInterval(() => setTriggerValue("tick", player.iteration), player.delay);
  return () => {
    clearInterval(root.timer);
    clearTimeout(root.retry);
  };
}
