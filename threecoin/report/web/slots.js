// Changing the page in place, so that focus, a press in progress and CSS transitions all survive.
/* exported morph, painter */

// Makes `live` hold the given markup. A Plotly chart keeps its contents, and an input what is being typed.
function morph(live, markup) {
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  morphChildren(live, template.content);
}

function morphChildren(live, wanted) {
  const nodes = [...wanted.childNodes];
  while (live.childNodes.length > nodes.length) live.lastChild.remove();
  nodes.forEach((node, place) => {
    const old = live.childNodes[place];
    const isChart = (element) => element.classList?.contains("tc-chart");
    if (!old) live.append(node);
    else if (old.nodeName !== node.nodeName || isChart(old) !== isChart(node)) old.replaceWith(node);
    else if (node.nodeType !== Node.ELEMENT_NODE) old.data = node.data;
    else if (isChart(old)) old.ariaLabel = node.ariaLabel;
    else morphElement(old, node);
  });
}

function morphElement(old, node) {
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.nodeName === "INPUT" && !old.inUse) old.value = node.getAttribute("value");
  const chosen = node.selectedIndex; // read first, as the options may move
  morphChildren(old, node);
  if (old.nodeName === "SELECT") old.selectedIndex = chosen;
}

// Gives a function that fills the slots under `root`. See report/stage/reel.py for how they are named.
function painter(root) {
  const bound = {};
  for (const element of root.querySelectorAll("[data-bind]")) {
    const slots = {};
    for (const [what, slot] of element.dataset.bind.split(" ").map((pair) => pair.split(":")))
      (slots[slot] ??= []).push(what);
    for (const [slot, whats] of Object.entries(slots)) (bound[slot] ??= []).push({ element, whats });
  }
  return (slots) => {
    for (const [slot, values] of Object.entries(slots)) {
      bound[slot]?.forEach((place, n) => {
        const value = Array.isArray(values) ? values[n] : values;
        if (value === place.value || value === undefined) return;
        place.value = value;
        for (const what of place.whats) fill(place.element, what, value);
      });
    }
  };
}

function fill(element, what, value) {
  if (what === "text") element.textContent = value;
  else if (what === "html") morph(element, value);
  else if (what.startsWith("--")) element.style.setProperty(what, value);
  else element.setAttribute(what, value);
}
