// The text around the chart: the figures, the tabs, what is live, and the savings.

function bar(from, share, colour = "") {
  const filled = element("i");
  Object.assign(filled.style, {
    marginLeft: percent(from),
    width: percent(share),
    background: colour,
  });
  return element("span", "bar", filled);
}

function showFigures() {
  document.title = `${decode(data.title)} - Berth`;
  byId("title").textContent = decode(data.title);
  byId("subtitle").textContent = decode(data.subtitle);
  for (const { label, bytes, word, remark, tone } of data.figures) {
    const value = element("p", "value", word ?? sizeText(bytes));
    if (!word) value.title = countText(bytes, "byte");
    const parts = [element("p", "label", decode(label)), value, element("p", "quiet", remark)];
    byId("figures").append(element("div", `card figure ${tone}`, ...parts));
  }
}

function showTabs() {
  const tab = (map) => {
    const found = map.buffers.reduce((count, buffer) => count + buffer.matches, 0);
    const count = found < map.buffers.length ? `${withCommas(found)} of ` : "";
    const total = element("span", "quiet", count + withCommas(map.buffers.length));
    const button = element("button", "", map.name, total);
    button.setAttribute("aria-pressed", map === view.map);
    button.onclick = () => chooseMap(map);
    return button;
  };
  const hadFocus = byId("tabs").contains(document.activeElement);
  byId("tabs").replaceChildren(...maps.map(tab));
  if (hadFocus) byId("tabs").children[maps.indexOf(view.map)].focus();
  byId("caption").textContent = view.map.caption;
}

/** Why a buffer is live at the start of a step. */
function whyLive(buffer, step) {
  let first = buffer.spans.indexOf(spanAt(buffer, step));
  let last = first;
  while (buffer.spans[first - 1]?.[1] === buffer.spans[first][0]) --first;
  while (buffer.spans[last + 1]?.[0] === buffer.spans[last][1]) ++last;
  const begin = buffer.spans[first][0];
  const lastUse = BigInt(times[buffer.spans[last][1]]) - 1n;
  const endsHere = lastUse === BigInt(times[step]);
  if (begin === step && endsHere) return "Needed only here";
  const start = begin === step ? "Starts here" : `Held since ${timeText(begin)}`;
  return `${start}, ${endsHere ? "last needed here" : `needed through ${withCommas(lastUse)}`}`;
}

function showLive() {
  const mostListed = 100;
  const { map, step } = view;
  const live = map.buffers
    .filter((buffer) => spanAt(buffer, step))
    .map((buffer) => ({
      buffer,
      bytes: buffer.bytes === null ? null : bytesDuring(buffer, spanAt(buffer, step)),
    }));
  const rank = ({ bytes }) => (bytes === null ? Number.MAX_VALUE : Number(bytes));
  live.sort((a, b) => rank(b) - rank(a));

  const colour = fillsOf("live")[0];
  const entry = ({ buffer, bytes }) => {
    const button = element("button", "entry", element("b", "", buffer.name));
    button.append(element("span", "", sizeText(bytes)));
    if (map.hasSizes) button.append(bar(0, Number(bytes) / (map.curve[step] || 1), colour));
    if (buffer.type) button.append(element("span", "quiet type", buffer.type));
    button.append(element("span", "quiet", whyLive(buffer, step)));
    return standFor(button, buffer);
  };
  const entries = live.slice(0, mostListed).map(entry);
  if (live.length > mostListed)
    entries.push(element("p", "quiet", `and ${withCommas(live.length - mostListed)} more`));
  byId("live-list").replaceChildren(...entries);
  byId("live-title").textContent =
    step === map.peak ? "Live at the peak" : `Live at ${timeText(step)}`;
  byId("to-peak").hidden = step === map.peak;
  const size = map.hasSizes ? `${loadText(map, step)} in ` : "";
  byId("live-total").textContent = live.length
    ? `${size}${countText(live.length, "buffer")}, at time ${timeText(step)}`
    : "Nothing is live.";
}

/** Draws each function's waterfall from its max load before the rewrites to that after them. */
function showSavings() {
  const panel = byId("savings");
  panel.hidden = !data.savings.length && !data.remarks.length;
  for (const { function: name, before, after, items } of data.savings) {
    const addStep = (kind, label, from, bytes, sign = "") => {
      const parts = [
        element("span", "", label),
        bar(from / before, bytes / before),
        element("span", "", sign + sizeText(bytes)),
      ];
      panel.append(element("div", `step ${kind}`, ...parts));
    };
    panel.append(element("h3", "quiet", `The max load of ${decode(name)}, with its results`));
    addStep("before", "before", 0, before);
    let load = Number(before);
    for (const { rewrite, bytes } of items) {
      load -= bytes;
      addStep("saved", rewrite, load, bytes, "\u2212");
    }
    addStep("after", "after", 0, after);
  }
  panel.append(...data.remarks.map((remark) => element("p", "quiet", remark)));
}
