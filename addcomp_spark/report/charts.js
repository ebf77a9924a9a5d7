"use strict";
// The page's scripts are joined into one, and this comes first: naming a chart's points on hovering.
// In all of them, the corpus's text reaches the page as text nodes alone, so it is never read as markup.

const REACH = 10; // How near, in pixels, the pointer must come to a point.
const tip = document.getElementById("tip");
const ring = document.getElementById("ring");

function dataOf(element) {
  return JSON.parse(element.querySelector("script").textContent);
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function hideTip() {
  tip.hidden = ring.hidden = true;
}

function nearest([xs, ys], x, y) {
  let found = -1;
  let least = REACH;
  for (let i = 0; i < xs.length; i++) {
    const distance = Math.hypot(xs[i] - x, ys[i] - y);
    if (distance < least) [found, least] = [i, distance];
  }
  return found;
}

function enableHover(chart) {
  const image = chart.querySelector("img");
  let points;
  function show(event) {
    points ??= dataOf(chart);
    const box = image.getBoundingClientRect();
    const scale = box.width / image.getAttribute("width");
    const i = nearest(points.pixels, (event.clientX - box.left) / scale, (event.clientY - box.top) / scale);
    if (i < 0) return hideTip();
    const [x, y] = [box.left + points.pixels[0][i] * scale, box.top + points.pixels[1][i] * scale];
    tip.firstChild.textContent = points.names[i];
    tip.lastChild.textContent = points.labels.map((label, k) => `${label} ${points.values[k][i]}`).join(", ");
    tip.hidden = ring.hidden = false;
    const left = Math.max(0, Math.min(x + 12, document.documentElement.clientWidth - tip.offsetWidth));
    Object.assign(tip.style, { left: `${left}px`, top: `${y - tip.offsetHeight - 10}px` });
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  }
  image.addEventListener("pointermove", show);
  image.addEventListener("pointerdown", show);
  image.addEventListener("mouseleave", hideTip);
}

for (const data of document.querySelectorAll(".chart script")) enableHover(data.parentElement);
addEventListener("scroll", hideTip);
