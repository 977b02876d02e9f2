// The map of time against address.
//
// Rectangles are written straight into an array of pixels, and their buffers'
// numbers into a second one, which the pointer looks up. A frame costs one
// visit to each span, and no call of the canvas for any that has no label.

const mapCanvas = byId("map").querySelector("canvas");
let image = null;
/** For each pixel, 1 + the index of its buffer in the map, or 0. */
let owners = null;

/** "#rrggbb" as a pixel of an ImageData. */
function toPixel(colour) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
}

const fillsOf = (kind) => colourOf(`${kind}-fills`).split(/\s+/);

const isOverLimit = ({ map, bottom, height }) =>
  map.hasAddresses && map.limit !== null && bottom + height > map.limit.bytes;
const isApart = ({ placement }) => placement === "rotating" || placement === "pinned";

function kindOf(buffer) {
  if (isOverLimit(buffer)) return "over";
  if (spanAt(buffer, view.step)) return "live";
  return isApart(buffer) ? "apart" : "buffer";
}

/** A buffer's shade, which is the same for names that agree up to the first slash. */
function shadeOf({ name }) {
  let hash = 0;
  for (let at = 0; at < name.length && name[at] !== "/"; ++at)
    hash = (hash * 31 + name.charCodeAt(at)) % 65521;
  return hash;
}

/** Chooses the colours anew, after the map, the time, the search or the theme has changed. */
function colourBuffers() {
  const kinds = ["buffer", "live", "apart", "over"];
  const fills = Object.fromEntries(kinds.map((kind) => [kind, fillsOf(kind).map(toPixel)]));
  const faded = toPixel(colourOf("faded"));
  const examples = {};
  view.map.pixels = Uint32Array.from(view.map.buffers, (buffer) => {
    const kind = kindOf(buffer);
    examples[kind] ??= buffer;
    return buffer.matches ? fills[kind][shadeOf(buffer) % fills[kind].length] : faded;
  });

  const meanings = {
    buffer: "Buffer",
    live: view.step === view.map.peak ? "Live at the peak" : `Live at ${timeText(view.step)}`,
    apart: examples.apart?.placement === "pinned" ? "Pinned" : "Rotating",
    over: `Above the ${view.map.limit?.name.toLowerCase()}`,
  };
  const key = (kind) => {
    const swatch = element("i", "swatch");
    swatch.style.background = fillsOf(kind)[0];
    return element("span", "", swatch, meanings[kind]);
  };
  byId("legend").replaceChildren(...kinds.filter((kind) => examples[kind]).map(key));
}

/** Calls `visit(left, top, right, bottom)` for what shows of each span: at least a pixel. */
function forEachRectangle(buffer, width, height, visit) {
  const { time, address } = view;
  for (const span of buffer.spans) {
    if (span[1] <= time.low || span[0] >= time.high) continue;
    const low = spanBottom(buffer, span);
    const high = spanTop(buffer, span);
    if (high <= address.low || low >= address.high) continue;
    if (!buffer.height || span[2] >= Math.min(span[3], buffer.height)) continue;
    const left = clamp(Math.round(time.shareOf(span[0]) * width), 0, width - 1);
    const right = clamp(Math.round(time.shareOf(span[1]) * width), left + 1, width);
    const top = clamp(Math.round((1 - address.shareOf(high)) * height), 0, height - 1);
    const bottom = clamp(Math.round((1 - address.shareOf(low)) * height), top + 1, height);
    visit(left, top, right, bottom);
  }
}

/** As much of a name as fits: its end tells more than its start. A stump is left out. */
function shorten(context, name, room) {
  const fits = (text) => context.measureText(text).width <= room;
  let kept = name.slice(-Math.ceil(room / (3 * devicePixelRatio)));
  if (kept === name && fits(name)) return name;
  for (; kept.length >= 8; kept = kept.slice(1)) if (fits(`\u2026${kept}`)) return `\u2026${kept}`;
  return "";
}

/** Draws each name on one line, or else broken at its slashes, or else upright in a tall buffer. */
function drawLabels(context, labels) {
  const scale = devicePixelRatio;
  const leading = 13 * scale;
  context.font = `${11 * scale}px ${getComputedStyle(document.body).fontFamily}`;
  context.fillStyle = colourOf("label");
  context.textBaseline = "middle";
  for (const { buffer, left, top, right, bottom } of labels) {
    const [width, height] = [right - left, bottom - top];
    const room = width - 8 * scale;
    const fits = (text) => context.measureText(text).width <= room;
    const hold = (lines) => lines.length * leading <= height && lines.every(fits);
    const whole = [[buffer.name], buffer.name.split(/(?<=\/)/)].find(hold);
    context.save();
    if (!whole && height > width) {
      context.translate((left + right) / 2, bottom - 6 * scale);
      context.rotate(-Math.PI / 2);
      context.fillText(shorten(context, buffer.name, height - 12 * scale), 0, 0);
    } else {
      const lines = whole ?? [shorten(context, buffer.name, room)];
      const margin = Math.min(4 * scale, (height - lines.length * leading) / 2);
      context.translate(left + 4 * scale, top + margin + leading / 2 + scale);
      lines.forEach((line, at) => context.fillText(line, 0, at * leading));
      const size = sizeText(buffer.bytes);
      context.globalAlpha = 0.65;
      const hasParts = buffer.spans.some((span) => span.length > 2);
      if (lines[0] && !hasParts && (lines.length + 1.5) * leading <= height && fits(size))
        context.fillText(size, 0, lines.length * leading);
    }
    context.restore();
  }
}

/** Paints the buffers that match the search, or those that do not. Gives the larger rectangles. */
function paintBuffers(matches) {
  const { width, height } = image;
  const pixels = new Uint32Array(image.data.buffer);
  const { buffers, pixels: fills } = view.map;
  // Asking for it takes longer than drawing a small buffer.
  const scale = devicePixelRatio;
  const gap = Math.ceil(scale / 2);
  const large = [];
  // Like `owners`, but column by column: many tall buffers may share one column of pixels.
  let slivers = null;
  let index;
  const paint = (left, top, right, bottom) => {
    const [across, up] = [right - left, bottom - top];
    if (across === 1) {
      slivers ??= new Int32Array(width * height);
      slivers.fill(index + 1, left * height + top, left * height + bottom);
      return;
    }
    const filledRight = across > 3 * gap ? right - gap : right;
    const filledTop = up > 3 * gap ? top + gap : top;
    for (let y = top; y < bottom; ++y) {
      const row = y * width;
      owners.fill(index + 1, row + left, row + right);
      if (y >= filledTop) pixels.fill(fills[index], row + left, row + filledRight);
    }
    if (Math.min(across, up) >= 13 * scale && Math.max(across, up) >= 40 * scale)
      large.push({ buffer: buffers[index], left, top, right, bottom });
  };
  for (index = 0; index < buffers.length; ++index)
    if (buffers[index].matches === matches) forEachRectangle(buffers[index], width, height, paint);

  for (let x = 0; slivers && x < width; ++x) {
    for (let y = 0; y < height; ++y) {
      const owner = slivers[x * height + y];
      if (!owner) continue;
      owners[y * width + x] = owner;
      pixels[y * width + x] = fills[owner - 1];
    }
  }
  return large;
}

function drawMap() {
  const { context, width, height } = prepareCanvas(mapCanvas);
  if (image?.width !== width || image.height !== height) {
    image = context.createImageData(width, height);
    owners = new Int32Array(width * height);
  }
  image.data.fill(0);
  owners.fill(0);
  // Where buffers share a pixel, one that matches the search is on top.
  paintBuffers(false);
  const labels = paintBuffers(true);
  context.putImageData(image, 0, 0);
  drawLabels(context, labels);

  const { limit, hasAddresses } = view.map;
  if (hasAddresses) drawUprightAxis(byId("address-axis"), view.address, 9, true);
  else byId("address-axis").replaceChildren();
  drawLimit(byId("map-limit"), view.address, hasAddresses ? limit : null);
  drawMark(byId("map-mark"));
}

/** Outlines the selected and the hovered buffer, with dashes across their gaps. */
function drawOutlines() {
  const { context, width, height } = prepareCanvas(byId("outlines"));
  const stroke = (left, top, right, bottom) =>
    context.strokeRect(left, top + 0.5, right - left - 0.5, bottom - top - 0.5);
  context.strokeStyle = colourOf("ink");
  for (const buffer of [view.selected, view.hovered]) {
    if (buffer?.map !== view.map || !buffer.spans.length) continue;
    context.lineWidth = devicePixelRatio / 2;
    context.setLineDash([3 * devicePixelRatio]);
    const whole = { ...buffer, spans: [[firstStep(buffer), endStep(buffer)]] };
    forEachRectangle(whole, width, height, stroke);
    context.lineWidth = 1.5 * devicePixelRatio;
    context.setLineDash([]);
    forEachRectangle(buffer, width, height, stroke);
  }
}

/** The buffer at these shares of the map's width and height, from its lower left corner. */
function bufferAt(across, up) {
  if (!image) return null;
  const x = clamp(Math.floor(across * image.width), 0, image.width - 1);
  const y = clamp(Math.floor((1 - up) * image.height), 0, image.height - 1);
  return view.map.buffers[owners[y * image.width + x] - 1] ?? null;
}
