// The labels of the axes, and the lines for a limit and for the chosen time.

const percent = (share) => `${100 * share}%`;

function tick(text, side, share) {
  const label = element("span", "", text);
  label.style[side] = percent(share);
  return label;
}

function multiplesIn(extent, stride) {
  const first = Math.ceil(extent.low / stride);
  const count = Math.floor(extent.high / stride) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * stride);
}

function drawTimeAxis() {
  const axis = byId("time-axis");
  if (!times.length) return;
  const longest = Math.max(timeText(0).length, timeText(times.length - 1).length);
  const count = Math.max(axis.clientWidth / (7 * longest + 50), 1);
  const stride = Math.ceil(view.time.size / count);
  axis.replaceChildren(
    ...multiplesIn(view.time, stride).map((step) =>
      tick(timeText(step), "left", view.time.shareOf(step)),
    ),
  );
}

/** A size in the largest unit that needs at most two decimals. */
function roundSizeText(bytes) {
  const suits = (_, unit) => bytes >= 1024 ** unit && (4 * bytes) % 1024 ** unit === 0;
  const unit = units.findLastIndex(suits);
  return `${(bytes / 1024 ** unit).toLocaleString("en")} ${units[unit]}`;
}

/** Labels at most about `count` round values. */
function drawUprightAxis(axis, extent, count, inBytes) {
  const stride = 2 ** Math.max(Math.ceil(Math.log2(extent.size / count)), 0);
  const values = multiplesIn(extent, stride);
  const text = (value) => (inBytes && value ? roundSizeText(value) : withCommas(value));
  const labels = values.map((value) => tick(text(value), "top", 1 - extent.shareOf(value)));
  axis.replaceChildren(...labels);
  axis.style.width = `${Math.max(0, ...labels.map((label) => label.textContent.length)) + 1}ch`;
}

/** Draws the line of a limit. One that is far above everything is only named, at the top. */
function drawLimit(line, extent, limit) {
  line.hidden = !limit;
  if (!limit) return;
  const isBeyond = limit.bytes > extent.length;
  line.classList.toggle("beyond", isBeyond);
  line.style.top = isBeyond ? "20px" : percent(clamp(1 - extent.shareOf(limit.bytes), -1, 2));
  line.firstChild?.replaceChildren(
    `${limit.name} ${sizeText(limit.bytes)}${isBeyond ? " \u2191" : ""}`,
  );
}

function drawMark(line) {
  const share = view.time.shareOf(view.step + 0.5);
  line.hidden = !times.length || share < 0 || share > 1;
  line.style.left = percent(share);
  line.classList.toggle("late", share > 0.8);
  const name = view.step === view.map.peak ? "Peak" : "Load";
  line.firstChild?.replaceChildren(`${name} ${loadText(view.map, view.step)}`);
}
