// The table of buffers. Only the rows in sight are elements; a spacer gives the
// scroll bar the length of all.

/** A row's height in pixels, as in page.css. */
const rowHeight = 28;
const rowsInSight = 15;
/** The most pixels that browsers let an element be tall. Past this, the rows scroll faster. */
const tallestSpacer = 8e6;

/** A key to sort text by, in which b2 comes before b10. */
const naturally = (text) =>
  text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0"));
const numerically = (number) => (number === null ? Infinity : Number(number));

const columns = [
  { name: "Name", text: (buffer) => buffer.name },
  { name: "Type", text: (buffer) => buffer.type },
  {
    name: "Size",
    text: (buffer) => sizeText(buffer.bytes),
    key: (buffer) => numerically(buffer.bytes),
    startsDescending: true,
  },
  {
    name: "Offset",
    text: (buffer) => (buffer.offset === null ? "\u2013" : withCommas(buffer.offset)),
    key: (buffer) => numerically(buffer.offset),
  },
  {
    name: "Lifetime",
    text: (buffer) => lifetimeText(buffer, 1),
    key: (buffer) => buffer.spans[0]?.[0] ?? Infinity,
  },
  { name: "Memory", text: (buffer) => buffer.map.name },
  { name: "Placement", text: (buffer) => buffer.placement },
  // Without its folders, which would hide the line.
  { name: "Location", text: ({ location }) => location.slice(location.lastIndexOf("/") + 1) },
].filter((column) => allBuffers.some(column.text));

const table = { column: null, descending: false, sorted: [], listed: [] };

const scrollRange = () => byId("scroller").scrollHeight - byId("scroller").clientHeight;
const rowsOutOfSight = () => Math.max(table.listed.length - rowsInSight, 0);

function rowsShown() {
  const share = clamp(byId("scroller").scrollTop / (scrollRange() || 1), 0, 1);
  const first = Math.round(share * rowsOutOfSight());
  return table.listed.slice(first, first + rowsInSight);
}

function showRows() {
  const row = (buffer) => {
    const cells = columns.map(({ name, text }) => element("td", name.toLowerCase(), text(buffer)));
    return standFor(element("tr", buffer === view.selected ? "selected" : "", ...cells), buffer);
  };
  byId("rows").replaceChildren(...rowsShown().map(row));
}

function listMatches() {
  table.listed = table.sorted.filter((buffer) => buffer.matches);
  const { length } = table.listed;
  byId("count").textContent =
    (length < allBuffers.length ? `${withCommas(length)} of ` : "") + withCommas(allBuffers.length);
  byId("spacer").style.height = `${Math.min((length + 1) * rowHeight, tallestSpacer)}px`;
  byId("scroller").scrollTop = 0;
  showRows();
}

function scrollToRow(buffer) {
  const index = table.listed.indexOf(buffer);
  if (index >= 0 && !rowsShown().includes(buffer))
    byId("scroller").scrollTop = (scrollRange() * index) / (rowsOutOfSight() || 1);
  showRows();
}

/** Sorts by a column, and a second time the other way. Equal buffers keep the plan's order. */
function sortBy(column) {
  table.descending = table.column === column ? !table.descending : !!column.startsDescending;
  table.column?.heading.removeAttribute("aria-sort");
  table.column = column;
  column.heading.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
  const keys = (column.keys ??= allBuffers.map(
    column.key ?? ((buffer) => naturally(column.text(buffer))),
  ));
  const sign = table.descending ? -1 : 1;
  table.sorted = allBuffers
    .map((_, index) => index)
    .sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
    .map((index) => allBuffers[index]);
  listMatches();
}

function setUpTable() {
  for (const column of columns) {
    column.heading = element("th", column.name.toLowerCase(), element("button", "", column.name));
    column.heading.onclick = () => sortBy(column);
    byId("headings").append(column.heading);
  }
  byId("scroller").onscroll = () => {
    hover(null, null);
    showRows();
  };
  sortBy(columns.find((column) => column.name === "Size"));
}
