"use strict";
// What the scripts share: the page's data, its addresses and a few elements. They are joined in the order of page.py.
// The corpus's text reaches the page only as text nodes, so it is never read as markup.

const DATA = JSON.parse(document.getElementById("data").textContent);
const DETAILS = new Map(Object.entries(DATA.details));
const SPELLINGS = new Map(Object.entries(DATA.spellings));
const FILTER_PARAMETER = /^(is|from|to)\./;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Children that are false, null or empty are left out.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// Our own prose puts commands between backticks.
function prose(text, className = "") {
  const pieces = text.split(/`(addcomp [^`]*)`/);
  return make("p", { className }, pieces.map((piece, index) => (index % 2 ? make("code", {}, piece) : piece)));
}

// An address is #/VIEW?PARAMETERS, and holds all that the view needs.
function currentAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)(.*)$/);
  return { view, parameters: new URLSearchParams(query) };
}

function addressOf(view, parameters) {
  const query = new URLSearchParams([...parameters].filter(([, value]) => value !== "")).toString();
  return query ? `#/${view}?${query}` : `#/${view}`;
}

// The filter on the documents stays in force from view to view.
function href(view, values = {}) {
  const filter = [...currentAddress().parameters].filter(([name]) => FILTER_PARAMETER.test(name));
  return addressOf(view, new Map([...filter, ...Object.entries(values)]));
}

// Change the current address without adding a step to the history.
function remember(values) {
  const { view, parameters } = currentAddress();
  history.replaceState(history.state, "", addressOf(view, new Map([...parameters, ...Object.entries(values)])));
}

function link({ text, view, parameters }) {
  return make("a", { href: href(view, parameters), dir: "auto" }, text);
}

// A word or phrase is known by its normalised words, and shown as the corpus usually spells it.
function spelled(phrase) {
  return SPELLINGS.get(phrase) ?? phrase;
}

function hasSentences(phrase) {
  return DATA.is_live || DETAILS.has(phrase);
}

function phraseLink(phrase) {
  if (!DATA.is_live && !entries().has(phrase)) {
    return make("bdi", { className: "absent", title: "Not in this file" }, spelled(phrase));
  }
  const element = link({ text: spelled(phrase), view: "phrase", parameters: { q: phrase } });
  return hasSentences(phrase) ? element : Object.assign(element, { className: "brief", title: "Figures only" });
}

// The nearest of some points {x, y} in an arrow key's direction. A step aside costs twice as much as one ahead.
function nextPoint(points, from, key) {
  const [dx, dy] = ARROWS[key];
  const ahead = (point) => (point.x - from.x) * dx + (point.y - from.y) * dy;
  const aside = (point) => Math.abs((point.x - from.x) * dy + (point.y - from.y) * dx);
  return smallest(
    points.filter((point) => ahead(point) > 0),
    (point) => ahead(point) + 2 * aside(point),
  );
}

function smallest(items, measure) {
  return items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);
}
