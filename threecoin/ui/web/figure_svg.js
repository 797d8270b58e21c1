// Redraws a part of the page, as it is laid out now, in plain SVG that slide programs open: shapes and text with
// their own colours, and no style sheet. It knows the CSS that the pictures use, and not all of CSS.
/* exported pictureAsSvg */

const SVG = "http://www.w3.org/2000/svg";
const XML = "http://www.w3.org/XML/1998/namespace";
const NOT_DRAWN = `button:not(.tc-face), input, defs, .tc-live, .tc-unseen, .tc-flying, .tc-map > header,
  .hoverlayer, .draglayer, .zoomlayer`;
// For where the page's font is missing. The first ones are about as narrow.
const FONTS = `"Source Sans 3", "Source Sans Pro", Calibri, Carlito, Arial, "PingFang SC", "Microsoft YaHei", sans-serif`;
const SIDES = ["Top", "Right", "Bottom", "Left"];
const COLOURS = /(?:rgba?|color)\([^)]*\)/g;

const rounded = (number) => Math.round(number * 100) / 100;
const numbersIn = (text) => (text.match(/-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/g) ?? []).map(Number);
const lengthOf = (css, whole) => (parseFloat(css) || 0) * (css.endsWith("%") ? whole / 100 : 1);
const grown = ({ x, y, width, height }, across, down = across) =>
  new DOMRect(x - across, y - down, width + 2 * across, height + 2 * down);
const placed = ({ x, y, width, height }) => ({ x, y, width, height });

function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return new DOMRect(x, y, Math.max(0, Math.min(a.right, b.right) - x), Math.max(0, Math.min(a.bottom, b.bottom) - y));
}

function svgNode(name, attributes, ...children) {
  const node = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(key, typeof value === "number" ? rounded(value) : value);
  }
  // XML has no way to write control characters.
  node.append(...children.map((child) => child.replace?.(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "") ?? child));
  return node;
}

// A computed colour as the attributes `fill` and `fill-opacity`, or the like. Null if it would not show.
function paintOf(css, name, opacity = 1) {
  if (!css.match(COLOURS)) return null;
  const [red, green, blue, alpha = 1] = numbersIn(css);
  const hex = (level) =>
    Math.round(level * (css.startsWith("color") ? 255 : 1))
      .toString(16)
      .padStart(2, 0);
  if (name !== "stop" && !(alpha * opacity)) return null;
  return {
    [name === "stop" ? "stop-color" : name]: "#" + [red, green, blue].map(hex).join(""),
    [`${name}-opacity`]: alpha * opacity < 1 ? alpha * opacity : undefined,
  };
}

// The outline of a box with the style's corners, `by` pixels outside it.
function boxPath(box, style, by = 0) {
  const corners = ["TopLeft", "TopRight", "BottomRight", "BottomLeft"].map((at) => style[`border${at}Radius`]);
  const { x, y, right, bottom, width, height } = grown(box, by);
  const [a, b, c, d] = corners.map((css) => {
    const radius = lengthOf(css, Math.min(box.width, box.height));
    return radius && Math.max(0, Math.min(radius + by, width / 2, height / 2));
  });
  const corner = (r, ...to) => (r ? ["A", r, r, 0, 0, 1, ...to] : []);
  return [
    ...["M", x + a, y, "H", right - b, ...corner(b, right, y + b), "V", bottom - c, ...corner(c, right - c, bottom)],
    ...["H", x + d, ...corner(d, x, bottom - d), "V", y + a, ...corner(a, x + a, y), "Z"],
  ]
    .map((part) => (typeof part === "number" ? rounded(part) : part))
    .join(" ");
}

// A shape of straight lines in the page's pixels, as slide programs would stretch its stroke with it.
function unstretched(shape, { a, d, e, f }) {
  const ends = ["x1", "y1", "x2", "y2"].map((name) => shape.getAttribute(name)).join(" ");
  const points = shape.getAttribute("points") ?? (shape.matches("line") ? ends : "");
  const path = shape.getAttribute("d") ?? (points && `M${points}`);
  const moved = path.replace(/([MLHVZ])([^MLHVZ]*)/gi, (_, command, numbers) => {
    const absolute = command < "a";
    const move = (value, n) => (n % 2 || /v/i.test(command) ? d * value + f * absolute : a * value + e * absolute);
    return command + numbersIn(numbers).map(move).map(rounded).join(" ");
  });
  return moved.replace(/h0(?![.\d])/g, "h.01"); // not every program draws a dot for a line of no length
}

// The characters of a text node, gathered into the lines on which they stand.
function linesOf(node) {
  const [lines, range] = [[], document.createRange()];
  for (const { 0: character, index } of node.data.matchAll(/\P{M}\p{M}*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const box = [...range.getClientRects()].findLast(({ width }) => width);
    if (!box) continue;
    if (!(Math.abs(lines.at(-1)?.box.y - box.y) < box.height / 2)) lines.push({ text: "", box });
    const line = lines.at(-1);
    const [left, right] = [Math.min(line.box.x, box.x), Math.max(line.box.right, box.right)];
    line.text += character.replace(/[\n\t]/, " ");
    line.box = new DOMRect(left, line.box.y, right - left, line.box.height);
  }
  return lines;
}

// `within` is what an element takes from those around it: its layer, its opacity and the box that clips it.
class Drawing {
  layers = [];
  definitions = new Map();
  ruler = document.createElement("canvas").getContext("2d");

  layer(z) {
    return this.layers[this.layers.push({ z, nodes: [] }) - 1];
  }

  define(node) {
    const key = node.outerHTML;
    if (!this.definitions.has(key)) this.definitions.set(key, Object.assign(node, { id: `d${this.definitions.size}` }));
    return `url(#${this.definitions.get(key).id})`;
  }

  add(node, box, { layer, clip, opacity }) {
    const [reach, seen] = [grown(box, 1), overlap(grown(box, 1), grown(clip, 1))];
    if (!seen.width || !seen.height) return;
    if (opacity < 1) node.setAttribute("opacity", rounded(opacity));
    const cut = seen.width < reach.width - 0.1 || seen.height < reach.height - 0.1;
    const clipping = () => ({ "clip-path": this.define(svgNode("clipPath", {}, svgNode("rect", placed(clip)))) });
    layer.nodes.push(cut ? svgNode("g", clipping(), node) : node);
  }

  element(element, outer) {
    const style = getComputedStyle(element);
    if (style.display === "none" || element.matches(NOT_DRAWN)) return;
    const within = { ...outer, opacity: outer.opacity * style.opacity };
    if (!within.opacity) return;
    if (style.position !== "static" || style.translate !== "none")
      within.layer = this.layer(Number(style.zIndex) || outer.layer.z);
    if (element.ownerSVGElement) return this.shape(element, style, within);
    const box = element.getBoundingClientRect();
    if (element.pixels) return this.add(this.image(element.pixels, placed(box)), box, within);
    if (element.matches(".tc-grip")) return this.gripName(element, style, within);
    if (style.clipPath.startsWith("inset")) {
      const [down, across = down] = numbersIn(style.clipPath.split("round")[0]);
      within.clip = overlap(within.clip, grown(box, -across, -down));
    }
    const visible = style.visibility === "visible";
    if (visible && element.matches("select")) return this.label(element.selectedOptions[0]?.text, box, style, within);
    if (visible) this.box(box, style, within);
    if (visible && element.matches("img")) this.add(this.image(element.src, placed(box)), box, within);
    if (style.overflowX !== "visible") within.clip = overlap(within.clip, box);
    this.generated(element, "::before", box, within);
    for (const child of element.childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) this.element(child, within);
      else if (visible && child.nodeType === Node.TEXT_NODE)
        for (const line of linesOf(child)) this.text(line, style, within);
    }
    this.generated(element, "::after", box, within);
  }

  // A grip is a control, but what is written on it names a curve or an ellipse.
  gripName(grip, style, within) {
    if (!grip.textContent) return;
    const { fontSize, fontWeight, fontFamily, backgroundColor: color, borderLeftColor: paper } = style;
    const box = grip.getBoundingClientRect();
    this.add(svgNode("path", { d: boxPath(box, style, -2), ...paintOf(paper, "fill", 0.8) }), box, within);
    this.label(
      grip.textContent,
      box,
      { fontSize: `${1.3 * parseFloat(fontSize)}px`, fontWeight, fontFamily, color },
      within,
    );
  }

  generated(element, which, parent, outer) {
    const style = getComputedStyle(element, which);
    if (!style.content.startsWith('"') || style.visibility !== "visible" || style.display === "none") return;
    const [x, y, width, height] = ["left", "top", "width", "height"].map((name) => parseFloat(style[name]));
    const size = [width || parseFloat(style.fontSize), Number.isNaN(height) ? parent.height : height];
    const box = new DOMRect(parent.x + (x || 0), parent.y + (y || 0), ...size);
    const within = { ...outer, opacity: outer.opacity * style.opacity };
    this.box(box, style, within);
    this.label(style.content.slice(1, -1), box, style, within);
  }

  box(box, style, within) {
    if (!box.width || !box.height) return;
    const draw = (paint, d, more) => paint && this.add(svgNode("path", { d, ...more, ...paint }), box, within);
    const stroke = (kind, d) => {
      const width = parseFloat(style[`${kind}Width`]);
      const dashes = style[`${kind}Style`] === "solid" ? undefined : `${3 * width} ${2 * width}`;
      const line = { fill: "none", "stroke-width": width, "stroke-dasharray": dashes };
      if (width && style[`${kind}Style`] !== "none") draw(paintOf(style[`${kind}Color`], "stroke"), d(width / 2), line);
    };
    const { x, y, right, bottom } = box;
    const line = (...ends) => `M${ends.map(rounded).join(" ")}`;
    const shadows = [...style.boxShadow.matchAll(/(\w+\([^)]*\))([^,]*)/g)].reverse();
    for (const [, colour, lengths] of shadows) {
      const spread = numbersIn(lengths)[3];
      if (spread) draw(paintOf(colour, "fill"), boxPath(box, style, spread));
    }
    const fills = [paintOf(style.backgroundColor, "fill"), this.gradient(style.backgroundImage)];
    for (const fill of fills) if (fill) draw(fill, boxPath(box, style));
    for (const [, colour] of shadows.filter(([shadow]) => shadow.includes("inset")))
      draw(paintOf(colour, "stroke"), line(right - 0.5, y, right - 0.5, bottom));
    const edges = {
      Top: (half) => line(x, y + half, right, y + half),
      Right: (half) => line(right - half, y, right - half, bottom),
      Bottom: (half) => line(x, bottom - half, right, bottom - half),
      Left: (half) => line(x + half, y, x + half, bottom),
    };
    const around = SIDES.every((side) => parseFloat(style[`border${side}Width`]));
    if (around) stroke("borderLeft", (half) => boxPath(box, style, -half));
    for (const side of around ? [] : SIDES) stroke(`border${side}`, edges[side]);
    stroke("outline", (half) => boxPath(box, style, half));
  }

  gradient(css) {
    const way = css.match(/^linear-gradient\(to (left|right)/)?.[1];
    if (!way) return null;
    let reached = 0;
    const stops = [...css.matchAll(/((?:rgba?|color)\([^)]*\))([^,]*)/g)].map(([, colour, at], n) => {
      reached = Math.max(reached, numbersIn(at)[0] ?? 100 * n);
      return svgNode("stop", { offset: `${rounded(reached)}%`, ...paintOf(colour, "stop") });
    });
    return {
      fill: this.define(svgNode("linearGradient", { x1: +(way === "left"), x2: +(way === "right") }, ...stops)),
    };
  }

  image(address, place) {
    const image = svgNode("image", { ...place, preserveAspectRatio: "none" });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", address);
    return image;
  }

  measure(text, { fontWeight, fontSize, fontFamily }) {
    this.ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const { width, fontBoundingBoxAscent: above = 3, fontBoundingBoxDescent: below = 1 } = this.ruler.measureText(text);
    return { width, height: above + below, baseline: above / (above + below) };
  }

  // Text that has no text node, in the middle of a box.
  label(text, box, style, within) {
    if (!text) return;
    const { width, height } = this.measure(text, style);
    this.text({ text, box: grown(box, (width - box.width) / 2, (height - box.height) / 2) }, style, within);
  }

  font({ fontSize, fontWeight, fontStyle }) {
    return {
      "font-size": parseFloat(fontSize),
      "font-weight": fontWeight >= 600 ? String(Math.round(fontWeight / 100) * 100) : undefined,
      "font-style": fontStyle === "italic" ? fontStyle : undefined,
    };
  }

  // Pieces that follow on in a line make one text, so that they do not collide in another font.
  text({ text, box }, style, within) {
    const y = box.y + box.height * this.measure("", style).baseline;
    const piece = svgNode("tspan", { ...this.font(style), ...paintOf(style.color, "fill") }, text);
    const last = this.line;
    const followsOn = last && Math.abs(last.y - y) < 1.2 && Math.abs(last.right - box.x) < 0.5;
    if (!followsOn || last.opacity !== within.opacity) {
      if (!text.trim()) return;
      const alone = style.position === "absolute" || style.display?.includes("grid");
      const anchor = { center: 0.5, right: 1, end: 1 }[alone ? "center" : (style.textAlign ?? "center")] ?? 0;
      const node = svgNode("text", { y, "text-anchor": ["start", "middle", "end"][2 * anchor] });
      this.line = { node, y, left: box.x, anchor, opacity: within.opacity };
      this.add(node, grown(box, 0, -box.height / 5), within);
    }
    const { node, left, anchor } = Object.assign(this.line, { right: box.right });
    node.append(piece);
    node.setAttribute("x", rounded(left + anchor * (box.right - left)));
    if (node.textContent.length < 2) return;
    node.setAttribute("textLength", rounded(box.right - left));
    node.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }

  // What is inside an <svg>: ours, or a chart of Plotly's.
  shape(shape, style, within) {
    const matrix = shape.getScreenCTM?.();
    if (!matrix) return;
    const { a, b, c, d, e, f } = matrix;
    const frame = document.getElementById(style.clipPath.match(/#([^"]+)/)?.[1])?.querySelector("rect");
    if (frame) {
      const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(frame.getAttribute(name)));
      within.clip = overlap(within.clip, new DOMRect(a * x + e, d * y + f, a * width, d * height));
    }
    if (shape.matches("g, a")) return [...shape.children].forEach((child) => this.element(child, within));
    if (style.visibility !== "visible") return;
    const own = (node, names) => Object.fromEntries(names.map((name) => [name, node.getAttribute(name) ?? undefined]));
    const transform = `matrix(${[a, b, c, d, e, f].map((value) => +value.toFixed(4))})`;
    const box = shape.getBoundingClientRect();
    const place = { ...own(shape, ["x", "y", "width", "height"]), transform };
    if (shape.matches("image")) return this.add(this.image(shape.href.baseVal, place), box, within);
    const fill = paintOf(style.fill, "fill", style.fillOpacity);
    const stroke = parseFloat(style.strokeWidth) && paintOf(style.stroke, "stroke", style.strokeOpacity);
    if (!fill && !stroke) return;
    const line = stroke && {
      ...stroke,
      "stroke-width": parseFloat(style.strokeWidth),
      "stroke-dasharray": numbersIn(style.strokeDasharray).join(" ") || undefined,
      "stroke-linecap": style.strokeLinecap,
      "stroke-linejoin": style.strokeLinejoin,
    };
    const paint = { fill: "none", ...fill, ...line };
    if (style.vectorEffect === "non-scaling-stroke")
      return this.add(svgNode("path", { d: unstretched(shape, matrix), ...paint }), box, within);
    const geometry = ["x", "y", "dy", "width", "height", "d", "points", "x1", "y1", "x2", "y2", "cx", "cy", "r"];
    const copy = (node, more) => {
      if (node.nodeType === Node.TEXT_NODE) return node.data;
      const look = getComputedStyle(node);
      const font = node.matches("text, tspan") ? { ...this.font(look), "text-anchor": look.textAnchor } : {};
      const children = [...node.childNodes].map((child) => copy(child, {}));
      return svgNode(
        node.matches("a") ? "tspan" : node.localName,
        { ...own(node, geometry), ...font, ...more },
        ...children,
      );
    };
    this.add(copy(shape, { transform, ...paint }), box, within);
  }
}

// Gives an <svg> of the picture with a margin, on the page's background. A `caption` goes below it.
function pictureAsSvg(picture, caption = "") {
  for (const animation of picture.getAnimations({ subtree: true })) animation.finish();
  const style = getComputedStyle(picture);
  const [drawing, size] = [new Drawing(), parseFloat(style.fontSize)];
  const box = grown(picture.getBoundingClientRect(), Math.round(0.75 * size));
  const foot = new DOMRect(box.x, box.bottom - size / 2, box.width, 2 * size);
  const [width, height] = [box.width, box.height + (caption ? 1.5 * size : 0)].map(Math.round);
  const within = { layer: drawing.layer(0), opacity: 1, clip: new DOMRect(box.x, box.y, width, height) };
  drawing.element(picture, within);
  drawing.label(
    caption,
    foot,
    { fontSize: style.fontSize, fontWeight: 600, fontFamily: style.fontFamily, color: style.color },
    within,
  );
  const paper = paintOf(getComputedStyle(picture.closest(".tc-page")).backgroundColor, "fill");
  const nodes = drawing.layers.toSorted((a, b) => a.z - b.z).flatMap((layer) => layer.nodes);
  const contents = svgNode("g", { transform: `translate(${rounded(-box.x)} ${rounded(-box.y)})` });
  for (const node of nodes) contents.append(node);
  const svg = svgNode(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONTS },
    svgNode("defs", {}, ...drawing.definitions.values()),
    svgNode("rect", { width, height, ...paper }),
    contents,
  );
  for (const text of svg.querySelectorAll("text")) {
    text.setAttributeNS(XML, "xml:space", "preserve");
    // More programs keep a text to its length if it is in one piece.
    if (!text.hasAttribute("textLength") || text.children.length > 1) continue;
    for (const { name, value } of text.firstChild.attributes) text.setAttribute(name, value);
    text.replaceChildren(text.textContent);
  }
  svg.setAttributeNS(XML, "xml:lang", document.documentElement.lang);
  return svg;
}
