// Keeps the parts of the page in step with each other, and starts it.

function chooseStep(step) {
  view.step = step;
  colourBuffers();
  showLive();
  redraw();
}

function chooseMap(map) {
  openMap(map);
  view.time.fit();
  showTabs();
  chooseStep(map.peak);
}

function select(buffer) {
  view.selected = buffer;
  drawOutlines();
  scrollToRow(buffer);
}

/** Selects a buffer, and zooms to it on its map. */
function reveal(buffer) {
  if (buffer.map !== view.map) chooseMap(buffer.map);
  hover(null, null);
  select(buffer);
  if (!buffer.spans.length) return;
  view.time.reveal(firstStep(buffer), endStep(buffer));
  view.address.reveal(buffer.bottom, buffer.bottom + buffer.height);
  byId("map").scrollIntoView({ block: "nearest" });
  redraw();
}

function setUpSearch() {
  const input = byId("search");
  input.oninput = () => {
    search(input.value);
    colourBuffers();
    showTabs();
    listMatches();
    redraw();
  };
  input.onkeydown = (event) => {
    const { listed } = table;
    if (event.key !== "Enter" || !listed.length) return;
    const current = listed.indexOf(view.selected);
    const namesake = current < 0 && listed.find((buffer) => buffer.name === input.value);
    reveal(namesake || listed[(current + 1) % listed.length]);
  };
}

showFigures();
showSavings();
if (maps.length) {
  const fullest = maps.reduce((a, b) => (b.buffers.length > a.buffers.length ? b : a));
  chooseMap(maps[0].hasAddresses ? maps[0] : fullest);
  setUpChart();
  setUpTable();
  setUpSearch();
  byId("to-peak").onclick = () => chooseStep(view.map.peak);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => chooseStep(view.step);
} else {
  for (const id of ["chart", "live", "table"]) byId(id).hidden = true;
  byId("empty").hidden = false;
}
