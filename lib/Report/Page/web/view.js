// What the reader has chosen to see, and how that becomes pixels.

/** The part from `low` to `high` of an axis that starts at 0. */
class Extent {
  /** Starts with the whole axis, which cannot be narrowed below `least`. */
  constructor(length, least) {
    this.length = length;
    this.least = Math.min(Math.max(least, length * 1e-12), length);
    this.fit();
  }

  get size() {
    return this.high - this.low;
  }

  show(low, size) {
    size = clamp(size, this.least, this.length);
    this.low = clamp(low, 0, this.length - size);
    this.high = this.low + size;
  }

  fit() {
    this.show(0, this.length);
  }

  /** Where `value` is, as a share: 0 at `low` and 1 at `high`. */
  shareOf(value) {
    return (value - this.low) / this.size;
  }

  valueAt(share) {
    return this.low + share * this.size;
  }

  /** Zooms by `factor`, so that what is at `share` stays there. */
  zoom(factor, share) {
    const size = clamp(this.size / factor, this.least, this.length);
    this.show(this.valueAt(share) - share * size, size);
  }

  pan(share) {
    this.show(this.low + share * this.size, this.size);
  }

  /** Centres a range, and comes near enough for it to be plain to see. */
  reveal(low, high) {
    const size = clamp((high - low) * 12, this.least, this.length);
    this.show((low + high - size) / 2, size);
  }
}

const view = {
  map: null,
  time: new Extent(stepCount, 2),
  address: null,
  /** The step whose live buffers are listed. */
  step: 0,
  hovered: null,
  selected: null,
};

/** The top of an axis for `bytes`. It takes in a limit, unless that would flatten the rest. */
function ceilingFor(bytes, limit) {
  return Math.max(bytes, 1, limit && limit.bytes <= 2 * bytes ? limit.bytes : 0);
}

function openMap(map) {
  const leastRows = 4;
  view.map = map;
  view.step = map.peak;
  view.address = map.hasAddresses
    ? new Extent(ceilingFor(map.height, map.limit) * 1.07, 8)
    : new Extent(Math.max(map.height + 0.5, leastRows), leastRows);
}

const colourOf = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/** Gives a canvas one pixel for each of the screen's, and clears it. */
function prepareCanvas(canvas) {
  const width = Math.max(Math.round(canvas.clientWidth * devicePixelRatio), 1);
  const height = Math.max(Math.round(canvas.clientHeight * devicePixelRatio), 1);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}
