// The data that Data.cpp wrote, and what follows from it.
//
// Time is counted in steps: step i lasts from times[i] to times[i + 1], and no
// lifetime begins or ends within one. A number too large for a double comes as
// a string, so it is shown exactly and drawn approximately.

const data = JSON.parse(byId("data").textContent);
const times = data.times;
const stepCount = Math.max(times.length - 1, 1);
const shared = data.shared.map(decode);

function readBuffer(fields, map) {
  const [name, location, type, placement, reason, bytes, padding, offset, spans] = fields;
  return {
    map,
    name: decode(name),
    location: decode(location),
    type: shared[type],
    placement: shared[placement],
    reason: shared[reason],
    bytes,
    padding,
    offset,
    // Each is [first step, step after the last], and for a part of the buffer
    // also [lowest byte, byte after the highest].
    spans,
    // Where it is drawn: in bytes, or in rows on a map without addresses.
    bottom: Number(offset),
    height: Number(bytes),
    matches: true,
  };
}

const firstStep = (buffer) => buffer.spans[0][0];
const endStep = (buffer) => buffer.spans.at(-1)[1];
const spanAt = (buffer, step) => buffer.spans.find((span) => span[0] <= step && step < span[1]);
const spanBottom = (buffer, span) => buffer.bottom + Math.min(span[2] ?? 0, buffer.height);
const spanTop = (buffer, span) => buffer.bottom + Math.min(span[3] ?? Infinity, buffer.height);

/** The bytes that a buffer of known size takes during one of its spans. */
function bytesDuring(buffer, span) {
  const size = BigInt(buffer.bytes);
  if (span.length === 2) return size;
  const within = (byte) => (BigInt(byte) < size ? BigInt(byte) : size);
  return within(span[3]) - within(span[2]);
}

/** Gives each buffer a row that is free from its first use to its last. */
function assignRows(buffers) {
  const used = buffers.filter((buffer) => buffer.spans.length);
  const byEnd = used.slice().sort((a, b) => endStep(a) - endStep(b));
  const free = [];
  let rows = 0;
  let ended = 0;
  for (const buffer of used.sort((a, b) => firstStep(a) - firstStep(b))) {
    while (endStep(byEnd[ended]) <= firstStep(buffer)) free.push(byEnd[ended++].bottom);
    buffer.bottom = free.pop() ?? rows++;
    buffer.height = 1;
  }
  return rows;
}

/** For each step: the live bytes, or the live buffers if some size is dynamic. */
function measureLoad(map) {
  const load = new Array(stepCount + 1).fill(0n);
  for (const buffer of map.buffers) {
    for (const span of buffer.spans) {
      const amount = map.hasSizes ? bytesDuring(buffer, span) + BigInt(buffer.padding) : 1n;
      load[span[0]] += amount;
      load[span[1]] -= amount;
    }
  }
  for (let step = 1; step <= stepCount; ++step) load[step] += load[step - 1];
  return load;
}

function readMap(source) {
  const map = {
    name: decode(source.name),
    caption: decode(source.caption),
    hasAddresses: source.hasAddresses,
    limit: source.limit && { name: source.limit.name, bytes: Number(source.limit.bytes) },
  };
  map.buffers = source.buffers.map((fields) => readBuffer(fields, map));
  map.hasSizes = map.buffers.every((buffer) => buffer.bytes !== null);
  map.height = map.hasAddresses
    ? map.buffers.reduce((top, buffer) => Math.max(top, buffer.bottom + buffer.height), 0)
    : assignRows(map.buffers);
  map.load = measureLoad(map);
  map.curve = Float64Array.from(map.load, Number);
  map.maxLoad = map.load.reduce((most, load) => (load > most ? load : most));
  map.peak = Math.max(source.peak ?? map.load.indexOf(map.maxLoad), 0);
  return map;
}

const maps = data.maps.map(readMap);
const allBuffers = maps.flatMap((map) => map.buffers);

const timeText = (step) => withCommas(times[step]);

/** A lifetime as "3 to 7; 9 to 12". The ends are excluded. */
function lifetimeText(buffer, mostRanges) {
  const ranges = [];
  for (const [begin, end] of buffer.spans) {
    if (ranges.at(-1)?.[1] === begin) ranges.at(-1)[1] = end;
    else ranges.push([begin, end]);
  }
  if (!ranges.length) return "never";
  const rangeText = ([begin, end]) => `${timeText(begin)} to ${timeText(end)}`;
  if (ranges.length <= mostRanges) return ranges.map(rangeText).join("; ");
  const gaps = countText(ranges.length - 1, "gap");
  return `${rangeText([firstStep(buffer), endStep(buffer)])}, ${gaps}`;
}

const loadText = (map, step) =>
  map.hasSizes ? sizeText(map.load[step]) : countText(map.load[step], "buffer");

/** Marks the buffers that have each word of `query`. */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  for (const buffer of allBuffers) {
    buffer.searched ??= [buffer.name, buffer.type, buffer.location, buffer.placement]
      .join(" ")
      .toLowerCase();
    buffer.matches = words.every((word) => buffer.searched.includes(word));
  }
}
