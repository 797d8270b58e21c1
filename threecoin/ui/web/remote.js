// The scrubber, the timer behind Play, the keyboard and the address bar. Python decides every iteration.

const KEYS = { ArrowRight: "step", ArrowLeft: "back", p: "play", " ": "play", Home: "reset", End: "run" };
const CLICKER = { PageDown: "step", PageUp: "back", ArrowDown: "step", ArrowUp: "back" };
const HINTS = { step: "→", back: "←", play: "P", reset: "Home", run: "End" };
const button = (action) => document.querySelector(`.st-key-${action} button`);

function onKey(event, root) {
  const action = KEYS[event.key] ?? (root.player.presenting ? CLICKER[event.key] : undefined);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = event.target;
  const typing = target.closest("textarea, input:not([type=range], [type=checkbox]), [role=listbox], [role=grid]");
  const sliding = target !== root.range && target.closest("[role=slider], [type=range]");
  // Someone who tabbed to a control needs its own keys; after a click, the keys still drive the run.
  const tabbedTo = root.tabbed && target.closest(event.key === " " ? "button, input, summary" : "[role=radiogroup], .tc-table");
  if (typing || ((sliding || tabbedTo) && !event.key.startsWith("Page"))) return;
  event.preventDefault();
  event.stopPropagation();
  button(action)?.click();
}

function build(parentElement) {
  const root = parentElement.appendChild(document.createElement("div"));
  root.className = "tc-scrubber";
  root.range = root.appendChild(Object.assign(document.createElement("input"), { type: "range" }));
  root.label = root.appendChild(document.createElement("span"));
  root.listening = new AbortController();
  const options = { capture: true, signal: root.listening.signal };
  addEventListener("keydown", (event) => (event.key === "Tab" ? (root.tabbed = true) : onKey(event, root)), options);
  addEventListener("pointerdown", () => (root.tabbed = false), options);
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
  document.documentElement.lang = data.language;
  // Replaced rather than pushed, so that Back leaves the page; and at leisure, as browsers limit the rate.
  window.threecoinQuery = data.query;
  if (!window.threecoinAddress) {
    const write = () => history.replaceState(history.state, "", "?" + window.threecoinQuery);
    write();
    window.threecoinAddress = setTimeout(() => ((window.threecoinAddress = null), write()), 250);
  }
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
    root.listening.abort();
  };
}
