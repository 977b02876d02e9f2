// The load curve. A column of pixels shows the highest step in it, so no peak
// is lost at any zoom.

/** The step with the highest load between two shares of the width. */
function highestStep(from, to) {
  const { curve } = view.map;
  let best = clamp(Math.floor(view.time.valueAt(from)), 0, stepCount - 1);
  const end = Math.min(view.time.valueAt(to), stepCount);
  for (let step = best + 1; step < end; ++step) if (curve[step] > curve[best]) best = step;
  return best;
}

function drawLoad() {
  const { context, width, height } = prepareCanvas(byId("load").querySelector("canvas"));
  const { curve, maxLoad, hasSizes } = view.map;
  const limit = hasSizes ? view.map.limit : null;
  const extent = new Extent(ceilingFor(Number(maxLoad), limit) * 1.28, 1);
  const line = Math.round(1.4 * devicePixelRatio);
  const tops = Array.from({ length: width }, (_, x) => {
    const load = curve[highestStep(x / width, (x + 1) / width)];
    return Math.min(Math.round((1 - extent.shareOf(load)) * height), height - line);
  });
  context.fillStyle = colourOf("wash");
  tops.forEach((top, x) => context.fillRect(x, top, 1, height - top));
  context.fillStyle = colourOf("accent");
  tops.forEach((top, x) => {
    const before = tops[x - 1] ?? top;
    context.fillRect(x, Math.min(top, before), 1, Math.abs(top - before) + line);
  });

  byId("load-name").textContent = hasSizes ? "Load" : "Live buffers";
  drawUprightAxis(byId("load-axis"), extent, 3, hasSizes);
  // The map's own top label is too near for one at 0.
  byId("load-axis").firstChild.remove();
  drawLimit(byId("load-limit"), extent, limit);
  drawMark(byId("load-mark"));
}
