// From the address to the view: a section of the page, the search's results, a phrase, or an answer of the server.

const SECTIONS = [...document.querySelectorAll("main > section:not(#answer)")];
const ANSWER = document.getElementById("answer");
const SEARCH_BOX = document.querySelector("#search input");
const SERVED_VIEWS = DATA.is_live ? ["sentences", "documents", "document", "compare"] : [];
const PAGE_TITLE = document.title;
const MAX_RELATED = 16;
const PATTERN_SIGNS = /[*|[]/;

// For each step of the history: how far the page was scrolled, and the link that had the focus.
const positions = new Map();
let currentStep;
// The token of the latest view. A slower, earlier one must not draw over it.
let latest;

function startAnswer(title) {
  const areas = ["top", "left", "right"].map((area) => make("div", { className: area }));
  ANSWER.replaceChildren(make("h2", { tabIndex: -1, dir: "auto" }, title), make("div", { className: "areas" }, areas));
}

function addAnswer({ panels = [], note, error }) {
  if (error && !ANSWER.textContent.includes(error)) ANSWER.querySelector(".top").append(prose(error, "problem"));
  for (const panel of panels) ANSWER.querySelector(`.${panel.area}`).append(panelOf(panel));
  if (note) ANSWER.querySelector(".top").append(prose(note, "note"));
}

function showMatches(text, reason) {
  const matches = search(text);
  const isSlip = matches[0]?.rank === SLIP;
  const keys = ["type", "verdict", "count"].filter((key) => matches.some((match) => figureOf(match, key) !== null));
  const columns = ["word or phrase", ...keys].map((key) => ({ key, heading: key, digits: key === "count" ? 0 : null }));
  const rows = matches.map((match) => [match.phrase, ...keys.map((key) => figureOf(match, key))]);
  const table = { name: "matches", columns, rows, opens_phrases: true };
  const links = [
    !reason && { text: `Look up “${text}” as it is typed`, view: "phrase", parameters: { q: text } },
    { text: "Search the documents for it", view: "documents", parameters: { q: text } },
  ].filter(Boolean);
  const unlisted = `No word or phrase in the lists matches. ${DATA.scope}`;
  startAnswer(`“${text}”`);
  addAnswer({ error: reason ?? (!matches.length && unlisted) });
  if (DATA.is_live) addAnswer({ panels: [{ area: "top", links }] });
  if (matches.length) addAnswer({ panels: [{ area: "top", title: isSlip || reason ? "Did you mean" : "", table }] });
}

// A phrase that is not found as it is typed leads to one that differs only in case, accents or punctuation.
async function showPhrase(parameters, isCurrent, onFirstPart) {
  const text = parameters.get("q") ?? "";
  const answer = await askAboutPhrase(parameters);
  if (!isCurrent()) return;
  if (answer.error) {
    const [best] = search(text);
    const isRespelling = best?.rank <= SAME_LETTERS && best.phrase !== text && !PATTERN_SIGNS.test(text);
    if (!isRespelling) return showMatches(text, answer.error);
    remember({ q: best.phrase });
    return showPhrase(currentAddress().parameters, isCurrent, onFirstPart);
  }
  const phrase = answer.title;
  startAnswer(spelled(phrase));
  addAnswer(answer);
  onFirstPart();
  for (const part of LATER_PARTS) {
    const later = await askServer(part, parameters);
    if (!isCurrent()) return;
    addAnswer(later);
  }
  const phrases = PATTERN_SIGNS.test(phrase) ? [] : relatedPhrases(phrase, MAX_RELATED);
  const onMap = { text: "Show it on the map", view: "map", parameters: { q: phrase, zoom: 2 } };
  const links = DATA.map.some(([term]) => term === phrase) && [onMap];
  const area = ANSWER.querySelector(".left").hasChildNodes() ? "right" : "left";
  if (phrases.length || links) addAnswer({ panels: [{ area, title: "With the same words", phrases, links: links || null }] });
}

async function showServed(view, parameters, isCurrent) {
  const answer = await askServer(view, parameters);
  if (!isCurrent()) return;
  startAnswer(answer.title ?? "No answer");
  addAnswer(answer);
}

function showSection(section) {
  for (const holder of section.querySelectorAll("[data-listing]")) {
    holder.replaceChildren(tableOf(DATA.listings.find((listing) => listing.name === holder.dataset.listing)));
  }
  for (const chart of section.querySelectorAll("[data-chart]:not([data-is-enabled])")) enableChart(chart);
  if (section.querySelector(".map")) showMap(section);
}

// The search box, the menu and the forms show what the address holds.
function showControls(view, parameters) {
  if (document.activeElement !== SEARCH_BOX || view !== "search") {
    SEARCH_BOX.value = ["search", "phrase"].includes(view) ? spelled(parameters.get("q") ?? "") : "";
  }
  for (const item of document.querySelectorAll("nav a")) {
    Object.assign(item, { href: href(item.dataset.view), ariaCurrent: item.dataset.view === view ? "page" : null });
  }
  for (const form of document.querySelectorAll("form[data-views]")) {
    form.hidden = !form.dataset.views.split(" ").includes(view);
    for (const field of form.querySelectorAll("[name]")) field.value = parameters.get(field.name) ?? "";
  }
  const conditions = [...parameters].filter(([name]) => FILTER_PARAMETER.test(name));
  const spokenConditions = conditions.map(([name, value]) => `${name.replace(/^(\w+)\.(.*)/, "$2 $1")} ${value}`);
  document.querySelector("#filter b")?.replaceChildren(spokenConditions.join(", ") || "all documents");
}

async function show({ isTyping = false } = {}) {
  positions.set(currentStep, { top: scrollY, focused: document.activeElement.getAttribute("href") });
  currentStep = history.state ?? Math.random();
  history.replaceState(currentStep, "");
  const token = (latest = {});
  const isCurrent = () => latest === token;
  const position = positions.get(currentStep);
  const { view, parameters } = currentAddress();
  const query = parameters.get("q")?.trim();
  const isAnswer = SERVED_VIEWS.includes(view) || (["search", "phrase"].includes(view) && query);
  const shown = isAnswer ? ANSWER : (SECTIONS.find((section) => section.id === view) ?? SECTIONS[0]);
  let hasArrived = isTyping;

  function arrive() {
    document.title = `${shown.querySelector("h2").textContent} · ${PAGE_TITLE}`;
    if (hasArrived) return;
    hasArrived = true;
    scrollTo(0, 0);
    // A document opens at the sentence that the reader came from.
    const start = shown.querySelector(".passage:has(mark)") ?? shown.querySelector("h2");
    Object.assign(start, { tabIndex: -1 }).focus();
  }

  showControls(view || shown.id, parameters);
  for (const section of [...SECTIONS, ANSWER]) section.hidden = section !== shown;
  startAnswer(view === "phrase" && query ? spelled(query) : "");
  ANSWER.ariaBusy = true;
  if (!isAnswer) showSection(shown);
  else if (view === "search") showMatches(query);
  else if (view === "phrase") await showPhrase(parameters, isCurrent, arrive);
  else await showServed(view, parameters, isCurrent);
  if (!isCurrent()) return;
  ANSWER.ariaBusy = false;
  arrive();
  if (position && !isTyping) restore(shown, position);
}

function restore(section, { top, focused }) {
  scrollTo(0, top);
  [...section.querySelectorAll("a")].find((element) => element.getAttribute("href") === focused)?.focus();
}

// Typing is one step of the history, however many letters it takes.
function showWhatIsTyped() {
  const address = href("search", { q: SEARCH_BOX.value });
  if (currentAddress().view === "search") history.replaceState(history.state, "", address);
  else history.pushState(null, "", address);
  show({ isTyping: true });
}

// A form changes the parameters that it has fields for, and keeps the others.
function submitForm(event) {
  event.preventDefault();
  const { view, parameters } = currentAddress();
  const isCleared = event.submitter?.value === "clear";
  const values = [...new FormData(event.target)].map(([name, value]) => [name, isCleared ? "" : value.trim()]);
  location.hash = addressOf(view, new Map([...parameters, ...values]));
}

// A page that has nothing to look up, such as that of `addcomp reproduce`, shows all its sections at once.
if (SEARCH_BOX) {
  history.scrollRestoration = "manual";
  SEARCH_BOX.oninput = showWhatIsTyped;
  SEARCH_BOX.form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = href("phrase", { q: SEARCH_BOX.value.trim() });
  };
  for (const form of document.querySelectorAll("form[data-views]")) form.onsubmit = submitForm;
  addEventListener("popstate", () => show());
  show({ isTyping: !location.hash });
} else {
  SECTIONS.forEach(showSection);
}
