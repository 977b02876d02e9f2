// Zooming, panning and pointing, on the map and on the load curve.

let frameIsDue = false;

/** Draws the chart at the next frame, once, however many events ask for it. */
function redraw() {
  if (frameIsDue) return;
  frameIsDue = true;
  requestAnimationFrame(() => {
    frameIsDue = false;
    drawMap();
    drawLoad();
    drawTimeAxis();
    drawOutlines();
  });
}

function zoom(timeFactor, addressFactor, across = 0.5, up = 0.5) {
  view.time.zoom(timeFactor, across);
  view.address.zoom(addressFactor, up);
  redraw();
}

function pan(across, up) {
  view.time.pan(across);
  view.address.pan(up);
  redraw();
}

function fit() {
  view.time.fit();
  view.address.fit();
  redraw();
}

/** Where an event is, as shares of a plot's width and height from its lower left corner. */
function pointerIn(plot, event) {
  const box = plot.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
}

/** Lets the pointer and keys zoom and pan a plot. `point` and `click` take an event and its place. */
function steer(plot, { movesAddress, point, click }) {
  let press = null;
  const release = () => {
    press = null;
    plot.classList.remove("dragged");
  };
  plot.onpointerdown = (event) => {
    if (event.button) return;
    press = { x: event.clientX, y: event.clientY, last: pointerIn(plot, event), isDrag: false };
    plot.setPointerCapture(event.pointerId);
  };
  plot.onpointermove = (event) => {
    const [across, up] = pointerIn(plot, event);
    if (press) press.isDrag ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > 3;
    if (!press?.isDrag) return point(event, across, up);
    plot.classList.add("dragged");
    hover(event, null);
    pan(press.last[0] - across, movesAddress ? press.last[1] - up : 0);
    press.last = [across, up];
  };
  plot.onpointerup = (event) => {
    if (press && !press.isDrag) click(event, ...pointerIn(plot, event));
    release();
  };
  plot.onpointercancel = release;
  plot.onpointerleave = (event) => hover(event, null);
  plot.ondblclick = fit;
  const onWheel = (event) => {
    event.preventDefault();
    // With Shift, some systems turn the wheel sideways.
    const turn = event.deltaY || (event.shiftKey ? event.deltaX : 0);
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? turn : 30 * turn;
    const factor = 2 ** (-pixels / 240);
    hover(event, null);
    zoom(
      event.altKey ? 1 : factor,
      event.shiftKey || !movesAddress ? 1 : factor,
      ...pointerIn(plot, event),
    );
  };
  plot.addEventListener("wheel", onWheel, { passive: false });
}

function setUpChart() {
  steer(byId("map"), {
    movesAddress: true,
    point: (event, across, up) => hover(event, bufferAt(across, up)),
    click: (event, across, up) => select(bufferAt(across, up)),
  });

  const stepAt = (across) => highestStep(across, across + 1 / byId("load").clientWidth);
  const pointAtLoad = (event, across) => {
    const step = stepAt(across);
    if (times.length) showTip(event, loadText(view.map, step), [["Live at", timeText(step)]]);
  };
  steer(byId("load"), {
    movesAddress: false,
    point: pointAtLoad,
    click: (event, across) => chooseStep(stepAt(across)),
  });

  const keys = {
    "+": () => zoom(2, 2),
    "=": () => zoom(2, 2),
    "-": () => zoom(0.5, 0.5),
    0: fit,
    ArrowLeft: () => pan(-0.2, 0),
    ArrowRight: () => pan(0.2, 0),
    ArrowDown: () => pan(0, -0.2),
    ArrowUp: () => pan(0, 0.2),
  };
  byId("map").onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  byId("zoom-in").onclick = keys["+"];
  byId("zoom-out").onclick = keys["-"];
  byId("zoom-fit").onclick = fit;
  new ResizeObserver(redraw).observe(byId("map"));
}
