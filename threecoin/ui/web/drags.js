// Sliders and grips act while they move: each position is shown as a glimpse, and the last is said to Python.
/* global morph, page, stage, wire */

const drag = {
  edit: null, // where the drag stands now

  move(edit) {
    stage.dragging = true;
    this.edit = edit;
    if (!this.asking) this.glimpse();
  },

  async glimpse() {
    const edit = (this.asking = this.edit);
    const reply = await wire.ask("glimpse", { edit, staged: stage.present, last: stage.reel?.last ?? 1 });
    this.asking = null;
    if (!stage.dragging) return;
    if (this.edit !== edit) this.glimpse(); // the next is made while this one is drawn
    if (reply?.controls) morph(document.getElementById("tc-start") ?? document.createElement("div"), reply.controls);
    if (reply?.frames && stage.present && stage.player.reel) {
      stage.glimpsed = true;
      stage.player.glimpse(reply);
    }
  },

  end(edit = this.edit) {
    this.edit = null;
    stage.dragging = false;
    if (edit) wire.say("start", edit);
    else page.draw();
  },
};

// Of the shapes under the pointer that drag a grip along, such as ellipses, the smallest.
function bodyAt({ clientX, clientY }) {
  const extent = (shape) => shape.getBBox().width * shape.getBBox().height;
  const bodies = document.elementsFromPoint(clientX, clientY).filter((shape) => shape.dataset.drags);
  return bodies.sort((a, b) => extent(a) - extent(b))[0];
}

addEventListener("pointerdown", (event) => {
  const area = event.target.closest?.(".tc-stage [data-grips]");
  if (!area || event.button || event.target.closest("button")) return;
  const own = event.target.closest("[data-grip]");
  const body = !own && bodyAt(event);
  // Where a picture names a grip, a press anywhere on it takes that one there.
  const grip = own ?? area.querySelector(`[data-grip="${body ? body.dataset.drags : area.dataset.grips}"]`);
  if (!grip) return;
  event.preventDefault();
  document.activeElement?.blur();
  const box = area.getBoundingClientRect();
  const share = ({ clientX, clientY }) => ({
    x: (clientX - box.left) / box.width,
    y: (box.bottom - clientY) / box.height,
  });
  const pressed = share(event);
  const held = own || body ? gripPlace(grip) : pressed;
  const i = stage.player.iteration;
  // Beside a grip, a press may yet be a click, or a finger that scrolls. The browser cancels that one.
  const unsure = body || (!own && event.pointerType === "touch");
  const move = (to) => {
    const { x, y } = share(to);
    drag.move({ grip: grip.dataset.grip, x: held.x + x - pressed.x, y: held.y + y - pressed.y, i });
  };
  const done = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: done.signal });
  listen("pointermove", (to) => (!unsure || drag.edit || isFar(event, to)) && move(to));
  listen("pointerup", (to) => (done.abort(), !own && !body && move(to), drag.end()));
  listen("pointercancel", () => (done.abort(), drag.end(unsure ? null : drag.edit)));
  if (!own && !unsure) move(event);
});

const isFar = (from, to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > 6;

// A click that began on no grip, and went nowhere, adds a point. The end of a drag does not.
addEventListener("pointerdown", (event) => (drag.pressed = event.target.closest?.("[data-grip]") ? null : event));

addEventListener("click", ({ target, clientX, clientY }) => {
  const box = target.closest?.(".tc-stage [data-adds]")?.getBoundingClientRect();
  if (!box || !drag.pressed || isFar(drag.pressed, { clientX, clientY })) return;
  wire.say("add", [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height]);
});

function gripPlace(grip) {
  const [x, y] = ["--x", "--y"].map((name) => Number(grip.style.getPropertyValue(name)));
  return { x, y };
}

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

addEventListener("keydown", (event) => {
  const grip = event.target.closest?.("[data-grip]");
  if (!grip || !NUDGES[event.key]) return;
  event.preventDefault();
  // Upright grips stand in a row, which is one stop for Tab: left and right go along it.
  const upright = "upright" in grip.dataset;
  const [across, up] = NUDGES[event.key].map((way) => way * (event.shiftKey ? 0.1 : upright ? 0.01 : 0.015));
  if (upright && across) return grip[across > 0 ? "nextElementSibling" : "previousElementSibling"]?.focus();
  // Quick presses add up, although the grip has not yet been drawn where the last one left it.
  const from = (wire.settled && !stage.glimpsed && !stage.asking ? null : grip.nudged) ?? {
    ...gripPlace(grip),
    i: stage.player.iteration,
  };
  const flat = !("plane" in grip.dataset);
  grip.nudged = { grip: grip.dataset.grip, x: from.x + across + (flat ? up : 0), y: from.y + up, i: from.i };
  drag.move(grip.nudged);
});

addEventListener("keyup", ({ target, key }) => {
  if (!target.matches?.("[data-grip]") || !NUDGES[key] || !drag.edit) return;
  drag.end();
  target.nudged = { ...target.nudged, i: 0 };
});
