// Grips that would lie on one another are stacked, so that each can be reached.
/* exported stackGrips */

const gripAreas = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) gripAreas.unobserve(target);
    // Measured here, so that a Step lays the page out only once.
    target.measured = {
      box: contentRect,
      widths: [...target.querySelectorAll(".tc-grip")].map((grip) => grip.offsetWidth),
    };
    stackIn(target);
  }
});

function stackIn(area) {
  const { box, widths } = area.measured;
  const placed = [];
  const grips = [...area.querySelectorAll(".tc-grip")].map((grip, n) => ({ grip, size: widths[n] ?? widths[0] }));
  for (const { grip, size } of grips.sort((a, b) => b.size - a.size)) {
    const [x, y] = ["--x", "--y"].map((name) => Math.min(Math.max(grip.style.getPropertyValue(name), 0), 1));
    const at = { x: x * box.width, y: y * box.height, size };
    const touches = (other) => Math.hypot(other.x - at.x, other.y - at.y) < 0.45 * (other.size + size);
    while (placed.some(touches)) at.y += y > 0.7 ? -2 : 2;
    placed.push(at);
    grip.style.setProperty("--lift", Math.round(at.y - y * box.height) + "px");
  }
}

function stackGrips(root) {
  for (const area of root.querySelectorAll(".tc-plot")) {
    if (area.measured) stackIn(area);
    else gripAreas.observe(area);
  }
}
