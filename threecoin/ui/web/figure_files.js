// The files of a picture: SVG and PNG as it is on show, and a GIF of the run.
/* global Gif, pictureAsSvg, stage, statusLine */
/* exported pictureFiles, nextPaint */

const STILL = { width: 3840, height: 2160, scale: 3 }; // the most, in pixels
const ANIMATION = { width: 1600, height: 900, scale: 2 };
const HOLD = { first: 1200, least: 300, last: 2500 }; // milliseconds for which a frame stands

const nextPaint = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const svgText = (svg) => new XMLSerializer().serializeToString(svg);

// Charts are drawn a moment after the numbers beside them.
async function whenDrawn(picture) {
  const charts = [...picture.querySelectorAll(".tc-chart")];
  do await nextPaint();
  while (charts.some((chart) => chart.due));
  if (charts.length && !window.Plotly) throw new Error("plotly.js has not arrived");
  await Promise.all(charts.map((chart) => chart.drawing));
  // A 3-D chart has no shapes to copy, only pixels.
  for (const chart of charts) {
    const size = { width: chart.offsetWidth, height: chart.offsetHeight, scale: 2 };
    chart.pixels = chart.layout?.scene && (await window.Plotly.toImage(chart, { format: "png", ...size }));
  }
}

// An SVG that is drawn as an image can use only the fonts that it holds.
async function embeddedFonts(families) {
  const sheets = [...document.styleSheets].filter(({ href }) => !href || href.startsWith(location.origin));
  const faces = sheets
    .flatMap((sheet) => [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule))
    .filter(({ style }) => families.includes(style.getPropertyValue("font-family")))
    .filter(({ style }) => style.getPropertyValue("font-style") !== "italic");
  const embedded = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [source, address] = cssText.match(/url\("?([^")]+)"?\)/);
    const response = await fetch(new URL(address, parentStyleSheet.href ?? document.baseURI), { cache: "force-cache" });
    const reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    await new Promise((done) => (reader.onloadend = done));
    return cssText.replace(source, `url("${reader.result}")`);
  });
  // Without them, the text is only in another font.
  return (await Promise.allSettled(embedded)).map(({ value }) => value ?? "").join("");
}

// Gives a function that draws the picture, as it is then, on a canvas that keeps its first size.
async function camera(picture, most) {
  const { fontFamily, fontVariantNumeric } = getComputedStyle(picture);
  const css = `${await embeddedFonts(fontFamily)} svg { font-variant-numeric: ${fontVariantNumeric} }`;
  let context;
  return async (caption) => {
    const svg = pictureAsSvg(picture, caption);
    svg.setAttribute("font-family", fontFamily);
    svg.appendChild(document.createElementNS(svg.namespaceURI, "style")).append(css);
    const src = URL.createObjectURL(new Blob([svgText(svg)], { type: "image/svg+xml" }));
    const image = Object.assign(new Image(), { src });
    await image.decode().finally(() => URL.revokeObjectURL(src));
    if (!context) {
      const scale = Math.min(most.scale, most.width / image.width, most.height / image.height);
      const size = { width: Math.round(scale * image.width), height: Math.round(scale * image.height) };
      context = Object.assign(document.createElement("canvas"), size).getContext("2d", { willReadFrequently: true });
    }
    context.fillStyle = svg.querySelector(":scope > rect").getAttribute("fill");
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    const fit = Math.min(context.canvas.width / image.width, context.canvas.height / image.height);
    context.drawImage(image, 0, 0, fit * image.width, fit * image.height);
    return context;
  };
}

// Each promises a Blob. `wanted()` tells whether to go on.
const pictureFiles = {
  async svg(picture) {
    await whenDrawn(picture);
    return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', svgText(pictureAsSvg(picture))], {
      type: "image/svg+xml",
    });
  },

  async png(picture) {
    const shoot = await camera(picture, STILL);
    await whenDrawn(picture);
    const { canvas } = await shoot();
    return new Promise((done, fail) => canvas.toBlob((blob) => (blob ? done(blob) : fail(new Error("no PNG")))));
  },

  // A frame for each iteration that Play stops at, which are at most 50 however long the run is.
  async gif(picture, wanted) {
    const { player } = stage;
    const [{ pace, key, last }, before] = [player.reel, player.iteration];
    const shoot = await camera(picture, ANIMATION);
    let gif;
    try {
      for (const [n, [iteration]] of pace.entries()) {
        statusLine.toggle("saving", true, `${n + 1} / ${pace.length}`);
        do {
          if (!wanted()) return null;
          if (player.reel?.key !== key) throw new Error("the run has changed");
          player.act(iteration);
          await whenDrawn(picture);
        } while (player.iteration !== iteration);
        const context = await shoot(player.frame.slots.position);
        const { width, height } = context.canvas;
        const hold = iteration === last ? HOLD.last : n ? Math.max(pace[n + 1][1], HOLD.least) : HOLD.first;
        (gif ??= new Gif(width, height)).add(context.getImageData(0, 0, width, height), hold);
      }
    } finally {
      if (player.reel?.key === key) player.act(before);
    }
    return gif.blob();
  },
};
