// The controls that name an action in data-act: see templates/controls.html.
/* global drag, stage, statusLine, wire */

const ENTERED = ":is(input, textarea, select):is([data-act], [data-place])";

function entered(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.nodeName === "SELECT") return JSON.parse(control.value);
  return ["number", "range"].includes(control.type) ? control.valueAsNumber : control.value;
}

function sayEntered(control, moving) {
  const { act, value, place } = control.dataset;
  if (Number.isNaN(entered(control))) control.value = control.defaultValue;
  else if (!place) wire.say(act, value ? [JSON.parse(value), entered(control)] : entered(control), { hurry: !moving });
  else drag[moving ? "move" : "end"]({ place: Number(place), value: entered(control), slid: control.type === "range" });
}

// A control that is in use keeps what it holds when the page is redrawn.
addEventListener("input", ({ target }) => {
  if (!target.matches?.(".tc-page :is(input, textarea):not([type=checkbox], [type=file], .tc-scrubber)")) return;
  target.inUse = true;
  if (target.type === "range" && target.matches(ENTERED)) sayEntered(target, true);
});

function commit(control) {
  control.inUse = false;
  sayEntered(control, false);
}

addEventListener("change", ({ target }) => {
  if (target.matches?.(ENTERED) && (target.inUse || target.matches("select, [type=checkbox]"))) commit(target);
});

// The browser sends no change for a control that ends where it began.
for (const type of ["pointerup", "pointercancel", "focusout"]) {
  addEventListener(type, ({ target }) => {
    if (target.inUse && target.matches(ENTERED) && (type === "focusout" || target.type === "range")) commit(target);
  });
}

addEventListener("keydown", ({ target, key, ctrlKey, metaKey, isComposing }) => {
  const sends = key === "Enter" && !isComposing && (target.nodeName === "INPUT" || ctrlKey || metaKey);
  if (sends && target.inUse && target.matches(ENTERED)) commit(target);
});

addEventListener("submit", (event) => {
  const form = event.target.closest("form[data-act]");
  if (!form) return;
  event.preventDefault();
  wire.say(form.dataset.act, Object.fromEntries(new FormData(form)));
});

// Selecting and copying works over plain http too, where the browser offers no clipboard object.
// A button copies its own data-copy or, if that is empty, the element before it.
function copy(button) {
  const own = button.dataset.copy;
  const substitute = (event) => (event.clipboardData.setData("text/plain", own), event.preventDefault());
  if (own) addEventListener("copy", substitute);
  getSelection().selectAllChildren(button.previousElementSibling);
  if (document.execCommand("copy")) statusLine.flash("copied");
  removeEventListener("copy", substitute);
  if (own) getSelection().removeAllRanges();
}

addEventListener(
  "click",
  ({ target, detail }) => {
    const button = target.closest?.("button");
    // A touch on a button leaves the focus where it was, and with it whatever was typed there.
    if (button && document.activeElement?.inUse && document.activeElement.matches(ENTERED))
      commit(document.activeElement);
    for (const menu of document.querySelectorAll("details[data-menu][open]")) {
      if (button || !menu.contains(target)) menu.open = false;
    }
    if (!button) return;
    const { act, value, once, plays, opens } = button.dataset;
    if (detail > 1 && once !== undefined) return; // the second half of a double click would hit its successor
    if (act) wire.say(act, JSON.parse(value ?? "null"));
    if (plays !== undefined) stage.command("play");
    if (opens) document.getElementById(opens).showModal();
    if ("copy" in button.dataset) copy(button);
  },
  true,
);
