// A chart is a picture with one link on it. The pointer or the arrow keys move that link from point to point.

const REACH = 12; // How near, in pixels, the pointer must come to a point.

function enableChart(chart) {
  const { columns, rows, pixels } = DATA.charts[chart.dataset.chart];
  const points = rows.map((row, index) => ({ row, x: pixels[0][index], y: pixels[1][index] }));
  if (!points.length) return;
  const image = chart.querySelector("img");
  const [width, height] = [image.getAttribute("width"), image.getAttribute("height")];
  const marker = make("a", { className: "marker" });
  const caption = make("p", { className: "note", ariaLive: "polite" });
  let current;

  function choose(point) {
    current = point;
    const [phrase, x, y] = point.row;
    Object.assign(marker, { href: href("phrase", { q: phrase }), ariaLabel: spelled(phrase) });
    Object.assign(marker.style, { left: `${(100 * point.x) / width}%`, top: `${(100 * point.y) / height}%` });
    const name = Object.assign(phraseLink(phrase), { tabIndex: -1 });
    caption.replaceChildren(name, `: ${columns[1].key} ${x}, ${columns[2].key} ${y}`);
  }

  function chooseNear(event) {
    const box = image.getBoundingClientRect();
    const scale = box.width / width;
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const distance = (point) => Math.hypot(point.x * scale - x, point.y * scale - y);
    const nearest = smallest(points, distance);
    const isNear = distance(nearest) <= REACH;
    if (isNear && nearest !== current) choose(nearest);
    return isNear;
  }

  image.parentElement.onpointermove = chooseNear;
  image.onclick = (event) => chooseNear(event) && marker.click();
  marker.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    choose(nextPoint(points, current, event.key) ?? current);
  };
  image.after(marker);
  chart.append(caption);
  chart.dataset.isEnabled = true;
  choose(smallest(points, (point) => point.y));
}
