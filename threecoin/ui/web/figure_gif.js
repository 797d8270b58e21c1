// Writes a looping GIF (version 89a). A frame holds only the pixels that changed, in up to 255 colours of its own.
/* exported Gif */

const UNCHANGED = 255;
const twoBytes = (number) => [number & 255, number >> 8];
const ascii = (text) => [...new TextEncoder().encode(text)];
const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];

// Takes next the colour that is worst served so far, so that flat areas come out exact and thin lines keep their hue.
function paletteFor(counts) {
  const colours = [...counts].map(([pixel, count]) => ({ pixel, rgb: channels(pixel), count, error: 1e6, index: 0 }));
  const palette = [];
  let worst = colours.reduce((a, b) => (b.count > a.count ? b : a), colours[0]);
  while (worst?.error && palette.length < UNCHANGED) {
    const [red, green, blue] = worst.rgb;
    for (const colour of colours) {
      const error = (colour.rgb[0] - red) ** 2 + (colour.rgb[1] - green) ** 2 + (colour.rgb[2] - blue) ** 2;
      if (error < colour.error) Object.assign(colour, { error, index: palette.length });
    }
    palette.push(worst.rgb);
    worst = colours.reduce((a, b) => (b.count * b.error > a.count * a.error ? b : a));
  }
  return { palette, indexOf: new Map(colours.map(({ pixel, index }) => [pixel, index])) };
}

function lzw(indices) {
  const [CLEAR, END, MOST] = [256, 257, 4096];
  const [bytes, codes] = [[], new Uint16Array(MOST << 8)];
  let [next, width, held, bits] = [END + 1, 9, 0, 0];
  const write = (code) => {
    held |= code << bits;
    for (bits += width; bits >= 8; bits -= 8, held >>= 8) bytes.push(held & 255);
    if (next >= 1 << width && width < 12) width++;
  };
  write(CLEAR);
  let prefix = indices[0];
  for (let n = 1; n < indices.length; n++) {
    const longer = (prefix << 8) | indices[n];
    if (codes[longer]) {
      prefix = codes[longer];
      continue;
    }
    write(prefix);
    prefix = indices[n];
    if (next < MOST) codes[longer] = next++;
    else {
      write(CLEAR);
      codes.fill(0);
      [next, width] = [END + 1, 9];
    }
  }
  write(prefix);
  write(END);
  return bits ? [...bytes, held] : bytes;
}

class Gif {
  constructor(width, height) {
    this.size = [...twoBytes(width), ...twoBytes(height)];
    this.shown = new Int32Array(width * height);
    const forever = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.parts = [[...ascii("GIF89a"), ...this.size, 0x70, 0, 0, ...forever]];
  }

  // `image` is opaque ImageData of the GIF's size.
  add(image, milliseconds) {
    const [pixels, shown, counts] = [new Int32Array(image.data.buffer), this.shown, new Map()];
    for (let n = 0; n < pixels.length; n++) {
      if (pixels[n] !== shown[n]) counts.set(pixels[n], (counts.get(pixels[n]) ?? 0) + 1);
    }
    const { palette, indexOf } = paletteFor(counts);
    const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
    for (let n = 0; n < pixels.length; n++) if (pixels[n] !== shown[n]) indices[n] = indexOf.get(pixels[n]);
    this.shown = pixels;
    const timing = [0x21, 0xf9, 4, 0b101, ...twoBytes(Math.round(milliseconds / 10)), UNCHANGED, 0];
    const table = Array.from({ length: 256 }, (_, n) => palette[n] ?? [0, 0, 0]).flat();
    this.parts.push([...timing, 0x2c, 0, 0, 0, 0, ...this.size, 0x87, ...table, 8]);
    const packed = lzw(indices);
    for (let n = 0; n < packed.length; n += 255)
      this.parts.push([Math.min(255, packed.length - n), ...packed.slice(n, n + 255)]);
    this.parts.push([0]);
  }

  blob() {
    return new Blob([Uint8Array.from([...this.parts, [0x3b]].flat())], { type: "image/gif" });
  }
}
