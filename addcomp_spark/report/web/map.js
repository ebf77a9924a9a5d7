// The map of the terms. Each is a name where there is room for one, and a dot elsewhere.
// The address holds the zoom, the middle of the view (x and y, from 0 to 1), and the term that was asked for.

const LINE = 16; // The height of a name, in pixels.
const MAX_ZOOM = 8;

function showMap(section) {
  const frame = section.querySelector(".map");
  const sheet = frame.firstElementChild;
  const { parameters } = currentAddress();
  const terms = DATA.map.map(([phrase, type, x, y]) => ({ phrase, type, x, y }));
  const chosen = terms.find((term) => term.phrase === parameters.get("q"));
  const ruler = Object.assign(make("canvas", {}).getContext("2d"), { font: "13px system-ui, sans-serif" });
  let zoom = clamped(Number(parameters.get("zoom")) || 1, 1, MAX_ZOOM);
  let names = [];

  function draw(middle) {
    const [width, height] = [zoom * frame.clientWidth, zoom * frame.clientHeight];
    const dots = [];
    names = [];
    for (const term of new Set([chosen ?? terms[0], ...terms])) {
      const reach = ruler.measureText(spelled(term.phrase)).width / 2 + 4;
      const [x, y] = [clamped(term.x * width, reach, width - reach), clamped(term.y * height, LINE, height - LINE)];
      const hasRoom = names.every((name) => Math.abs(name.y - y) >= LINE || Math.abs(name.x - x) >= name.reach + reach);
      const element = Object.assign(phraseLink(term.phrase), { className: term.type, draggable: false });
      Object.assign(element, { tabIndex: names.length ? -1 : 0, ariaCurrent: term === chosen });
      Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
      if (hasRoom) names.push({ element, x, y, reach });
      else dots.push(Object.assign(element, { className: `${term.type} dot`, title: element.text, text: "" }));
    }
    Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
    sheet.replaceChildren(...dots, ...names.map((name) => name.element));
    frame.scrollTo(middle.x * width - frame.clientWidth / 2, middle.y * height - frame.clientHeight / 2);
  }

  function middleOfView() {
    const x = (frame.scrollLeft + frame.clientWidth / 2) / sheet.offsetWidth;
    const y = (frame.scrollTop + frame.clientHeight / 2) / sheet.offsetHeight;
    return { x, y };
  }

  function rememberView() {
    const { x, y } = middleOfView();
    remember({ zoom, x: x.toFixed(3), y: y.toFixed(3) });
  }

  // The chosen term stays in view, unless the reader has moved away from it.
  function zoomBy(factor) {
    const middle = middleOfView();
    const isInView = chosen && Math.max(Math.abs(chosen.x - middle.x), Math.abs(chosen.y - middle.y)) <= 0.5 / zoom;
    zoom = clamped(zoom * factor, 1, MAX_ZOOM);
    draw(isInView ? chosen : middle);
    rememberView();
  }

  section.querySelector(".zoom-in").onclick = () => zoomBy(2);
  section.querySelector(".zoom-out").onclick = () => zoomBy(1 / 2);
  frame.onclick = rememberView;
  frame.onpointermove = (event) => {
    if (event.buttons && event.pointerType === "mouse") frame.scrollBy(-event.movementX, -event.movementY);
    if (event.buttons && Math.hypot(event.movementX, event.movementY) > 2) frame.setPointerCapture(event.pointerId);
  };
  frame.onkeydown = (event) => {
    const from = names.find((name) => name.element === event.target);
    if (!from || !ARROWS[event.key]) return;
    event.preventDefault();
    nextPoint(names, from, event.key)?.element.focus();
  };
  window.onresize = () => section.hidden || draw(middleOfView());
  const remembered = parameters.has("x") && { x: Number(parameters.get("x")), y: Number(parameters.get("y")) };
  draw(remembered || chosen || { x: 0.5, y: 0.5 });
}

function clamped(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
