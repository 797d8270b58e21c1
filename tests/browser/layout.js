// What is wrong with the layout as it stands: overlapping text, cut numbers, covered controls, sideways scrolling.
() => {
  const faults = [];
  const main = document.getElementById("tc-main");
  const name = (node) => (node.getAttribute?.("aria-label") ?? node.textContent).trim().slice(0, 30) || node.className;
  const styles = new Map();
  const style = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const seen = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && !element.closest(".tc-unseen");

  for (const part of [document.documentElement, main, document.getElementById("tc-sidebar")]) {
    if (part.scrollWidth > part.clientWidth + 1) faults.push(`${part.id} scrolls sideways`);
  }

  // A sticky part rightly lies over what scrolls beneath it.
  const layer = (node) => (!node || (node.nodeType === 1 && style(node).position === "sticky") ? node : layer(node.parentElement));
  main.scrollTop = 0;
  const boxes = [];
  const walker = document.createTreeWalker(document.querySelector(".tc-page"), NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const parent = text.parentElement;
    if (!text.data.trim() || !seen(parent) || parent.closest("select, textarea, math, .tc-chart, .tc-grip, .tc-plane")) continue;
    const range = document.createRange();
    range.selectNode(text);
    for (let { left, right, top, bottom, height } of range.getClientRects()) {
      [top, bottom] = [top + 0.25 * height, bottom - 0.25 * height];
      for (let outer = parent; outer !== main && outer; outer = outer.parentElement) {
        const { overflowX, overflowY } = style(outer);
        if (overflowX === "visible") continue;
        const frame = outer.getBoundingClientRect();
        const cut =
          (overflowX === "hidden" && (left < frame.left - 1 || right > frame.right + 1)) ||
          (overflowY === "hidden" && (top < frame.top - 1 || bottom > frame.bottom + 1));
        if (cut && /\d/.test(text.data) && !parent.closest(".tc-name, .tc-questions")) faults.push(`“${name(text)}” is cut`);
        [left, right] = [Math.max(left, frame.left), Math.min(right, frame.right)];
        [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
        if (right <= left || bottom <= top) break;
      }
      if (right > left && bottom > top) boxes.push({ left, right, top, bottom, part: text });
    }
  }
  for (const part of document.querySelectorAll(".tc-chart, .tc-plot, .tc-plane")) {
    const { left, right, top, bottom, height } = part.getBoundingClientRect();
    if (seen(part) && height < 70) faults.push(`${name(part)} is ${Math.round(height)} px high`);
    if (seen(part)) boxes.push({ left, right, top, bottom, part });
  }
  boxes.forEach((a, n) => {
    for (const b of boxes.slice(n + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1.5 && down > 1.5 && !a.part.contains(b.part) && !b.part.contains(a.part) && layer(a.part) === layer(b.part))
        faults.push(`“${name(a.part)}” overlaps “${name(b.part)}”`);
    }
  });

  const controls = ".tc-page :is(button, select, input:not([type=hidden]), textarea, summary, .tc-grip)";
  for (const control of [...document.querySelectorAll(controls)].filter(seen)) {
    const hit = () => {
      const { left, top, width, height } = control.getClientRects()[0];
      const found = document.elementFromPoint(left + width / 2, top + height / 2);
      return control.contains(found) || found;
    };
    if (hit() === true || control.matches(".tc-face:not(:first-child)")) continue;
    control.scrollIntoView({ block: "center", inline: "nearest" });
    if (hit() !== true) faults.push(`“${name(control)}” is covered by ${hit()?.className}`);
  }
  return [...new Set(faults)];
};
