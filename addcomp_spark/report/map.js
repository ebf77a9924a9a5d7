// The map of a listing's rows. Each is a name where there is room for one, and a dot elsewhere.

const LINE = 15; // The height of a name, in pixels.
const MOST_ZOOM = 8;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function enableMap(listing, rows, groups, choose) {
  const frame = listing.querySelector(".map");
  if (!frame) return null;
  const sheet = frame.firstElementChild;
  const placed = rows.filter((row) => row.place);
  const hue = (group) => `hue-${groups.indexOf(group)}`;
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = "12px system-ui, sans-serif";
  let [zoom, wanted, names] = [1, new Set(), []];

  function draw() {
    const [width, height] = [zoom * (frame.offsetWidth - 2), zoom * (frame.offsetHeight - 2)];
    const current = listing.querySelector(".details h3").textContent;
    const dots = [];
    names = [];
    for (const row of placed.filter((row) => wanted.has(row))) {
      const reach = ruler.measureText(row.name).width / 2 + 3;
      const x = Math.min(Math.max(row.place[0] * width, reach), width - reach);
      const y = LINE + row.place[1] * (height - 2 * LINE);
      const isFree = names.every((n) => Math.abs(n.y - y) >= LINE || Math.abs(n.x - x) >= n.reach + reach);
      const properties = { row, x, y, reach, className: hue(row.group), onclick: () => choose(row) };
      const element = isFree
        ? make("button", { ...properties, tabIndex: names.length ? -1 : 0, ariaCurrent: row.name === current }, row.name)
        : make("span", { ...properties, title: row.name });
      Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
      (isFree ? names : dots).push(element);
    }
    Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
    sheet.replaceChildren(...dots, ...names);
  }

  // The middle of the view stays where it is.
  function zoomBy(factor) {
    const next = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
    const moved = (offset, size) => ((offset + size / 2) * next) / zoom - size / 2;
    const view = [moved(frame.scrollLeft, frame.clientWidth), moved(frame.scrollTop, frame.clientHeight)];
    zoom = next;
    draw();
    frame.scrollTo(...view);
  }

  // To the nearest name in the arrow's direction. A step aside costs twice as much as one ahead.
  function step(event) {
    const [from, [dx, dy]] = [event.target, DIRECTIONS[event.key] ?? []];
    if (dx === undefined || !from.row) return;
    event.preventDefault();
    const ahead = (name) => (name.x - from.x) * dx + (name.y - from.y) * dy;
    const cost = (name) => ahead(name) + 2 * Math.abs((name.x - from.x) * dy + (name.y - from.y) * dx);
    const [next] = names.filter((name) => ahead(name) > 0).sort((a, b) => cost(a) - cost(b));
    next?.focus();
  }

  listing.querySelector(".legend").append(...groups.map((group) => make("span", { className: hue(group) }, group)));
  listing.querySelector(".zoom-in").addEventListener("click", () => zoomBy(2));
  listing.querySelector(".zoom-out").addEventListener("click", () => zoomBy(1 / 2));
  frame.addEventListener("keydown", step);
  addEventListener("resize", draw);
  return {
    show(found) {
      wanted = found;
      draw();
    },
  };
}
