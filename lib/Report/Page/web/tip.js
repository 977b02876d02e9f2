// The box that follows the pointer.

/** Shows the box. A fact is a term, a text and perhaps a class; one with no text is left out. */
function showTip(event, title, facts) {
  const tip = byId("tip");
  const list = facts
    .filter(([, text]) => text)
    .flatMap(([term, text, style]) => [element("dt", "", term), element("dd", style, text)]);
  tip.replaceChildren(element("b", "", title), element("dl", "", ...list));
  tip.hidden = false;
  const place = (pointer, size, room) =>
    `${Math.max(pointer + 16 + size < room ? pointer + 16 : pointer - 16 - size, 4)}px`;
  tip.style.left = place(event.clientX, tip.offsetWidth, document.documentElement.clientWidth);
  tip.style.top = place(event.clientY, tip.offsetHeight, innerHeight);
}

/** Describes and outlines a buffer, or with null none. */
function hover(event, buffer) {
  if (view.hovered !== buffer) {
    view.hovered = buffer;
    drawOutlines();
  }
  byId("tip").hidden = true;
  if (!buffer) return;
  showTip(event, buffer.name, [
    ["Type", buffer.type, "type"],
    ["Size", exactSizeText(buffer.bytes)],
    ["Offset", buffer.offset !== null && withCommas(buffer.offset)],
    ["Live", lifetimeText(buffer, 4)],
    ["Placement", `${buffer.placement}: ${buffer.reason}`],
    ["Source", buffer.location],
  ]);
}

/** Makes an element stand for a buffer: it is described on hover, and found on a click. */
function standFor(target, buffer) {
  target.onpointermove = (event) => hover(event, buffer);
  target.onpointerleave = (event) => hover(event, null);
  target.onclick = () => reveal(buffer);
  return target;
}
