// The pane that shows a chosen row: its examples, and words that lead to other rows.

function enableDetails(listing, rows, choose) {
  const pane = listing.querySelector(".details");
  if (!pane) return null;
  const byKey = new Map(rows.filter((row) => row.panels).reverse().map((row) => [row.key, row]));
  let opener;

  function word(text) {
    const row = byKey.get(searchable(text));
    return row ? make("button", { dir: "auto", onclick: () => choose(row) }, text) : make("bdi", {}, text);
  }

  function example([before, match, after, source]) {
    const credit = make("cite", { dir: "auto" }, source);
    return make("blockquote", { dir: "auto" }, before, make("mark", {}, match), after, " ", credit);
  }

  function panel([title, text, words, examples]) {
    return [
      title && make("h4", {}, title),
      text && make("p", {}, text),
      words.length && make("p", { className: "words" }, ...words.map(word)),
      ...examples.map(example),
    ].filter(Boolean);
  }

  function withoutPanels(row) {
    const command = make("code", {}, `addcomp examples RUN '${row.name.replaceAll("'", "'\\''")}'`);
    return [make("p", {}, "The page has room for the details of the leading rows only. For this one, run ", command)];
  }

  function close() {
    pane.classList.remove("open");
    opener?.focus();
  }

  pane.querySelector(".close").addEventListener("click", close);
  pane.addEventListener("keydown", (event) => event.key === "Escape" && close());

  return (row, { isAsked }) => {
    if (!pane.contains(document.activeElement) && listing.contains(document.activeElement)) {
      opener = document.activeElement;
    }
    pane.querySelector("h3").textContent = row.name;
    pane.querySelector("div").replaceChildren(...(row.panels?.flatMap(panel) ?? withoutPanels(row)));
    if (!isAsked) return;
    pane.classList.add("open");
    pane.scrollTop = 0;
    pane.focus({ preventScroll: true });
  };
}
