// Changing the page in place, so that focus, a press in progress and CSS transitions all survive.
/* exported morph, painter */

// Makes `live` hold the given markup. A control that is in use keeps what it holds, and an element that is drawn
// into by other means (a chart, or one with data-own) keeps its contents.
function morph(live, markup) {
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  morphChildren(live, template.content);
}

// Nodes are matched by their id or, if they have none, in order.
function morphChildren(live, wanted) {
  const nodes = [...wanted.childNodes];
  const ids = new Set(nodes.map((node) => node.id).filter(Boolean));
  const isChart = (element) => element.classList?.contains("tc-chart");
  let old = live.firstChild;
  const drop = () => ((gone) => ((old = gone.nextSibling), gone.remove()))(old);
  for (const node of nodes) {
    const namesake = node.id && [...live.children].find((child) => child.id === node.id);
    while (old && old !== namesake && (namesake || (old.id && !ids.has(old.id)))) drop();
    const matches = old?.nodeName === node.nodeName && old.id === node.id && isChart(old) === isChart(node);
    if (!matches) {
      live.insertBefore(node, old);
      if (old && !old.id && !node.id) drop();
      continue;
    }
    if (node.nodeType !== Node.ELEMENT_NODE) old.data === node.data || (old.data = node.data);
    else if (isChart(old)) old.setAttribute("aria-label", node.getAttribute("aria-label"));
    else morphElement(old, node);
    old = old.nextSibling;
  }
  while (old) drop();
}

function morphElement(old, node) {
  const own = node.hasAttribute("data-own");
  if (old.dataset?.about !== node.dataset?.about) old.inUse = false; // it now asks something else
  for (const name of own ? [] : old.getAttributeNames()) {
    if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const { value, checked, selectedIndex } = node; // read first, as the children may move
  if (!own) morphChildren(old, node);
  if (old.nodeName === "SELECT") old.selectedIndex = selectedIndex;
  else if (old.type === "checkbox") old.checked = checked;
  else if (old.matches("input:not([type=file]), textarea") && !old.inUse && old.value !== value) old.value = value;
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
  // A new node would make the browser look at every :has() rule again.
  if (what === "text" && element.childNodes.length === 1 && value) element.firstChild.textContent = value;
  else if (what === "text") element.textContent = value;
  else if (what === "html") morph(element, value);
  else if (what.startsWith("--")) element.style.setProperty(what, value);
  else element.setAttribute(what, value);
}
