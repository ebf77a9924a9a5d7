// A long table to search, filter and sort. Choosing a row shows its details.

const PAGE = 15; // Rows that are shown at first.

// Case, accents and spacing do not matter to a search.
function searchable(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replaceAll("’", "'").toLowerCase().trim().replace(/\s+/g, " ");
}

function enableListing(listing) {
  const data = dataOf(listing);
  const rows = data.rows.map((cells, number) => ({
    cells,
    name: cells[0],
    key: searchable(cells[0]),
    group: cells[data.filter],
    panels: data.details[number],
    place: data.places[number],
  }));
  const headings = [...listing.querySelectorAll("th")];
  const [search, filter, status, body, more] = ["input", "select", "[role=status]", "tbody", ".more"].map(
    (selector) => listing.querySelector(selector),
  );
  const formats = data.digits.map(
    (digits) => new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
  );
  const groups = [...new Set(rows.map((row) => row.group))].sort();
  const showDetails = enableDetails(listing, rows, choose);
  const map = enableMap(listing, rows, groups, choose);
  let [shown, chosen] = [PAGE, showDetails && rows[0]];

  function choose(row) {
    chosen = row;
    markChosen();
    showDetails(row, { isAsked: true });
  }

  function markChosen() {
    for (const element of listing.querySelectorAll("tbody tr, .map button")) {
      element.ariaCurrent = element.row === chosen;
    }
  }

  function line(row) {
    const cells = row.cells.map((value, column) => {
      const text = typeof value === "number" ? formats[column].format(value) : (value ?? "–");
      const content = showDetails && column === 0 ? make("button", { onclick: () => choose(row) }, text) : text;
      return make("td", { className: headings[column].className }, content);
    });
    return make("tr", { row }, ...cells);
  }

  function draw() {
    const query = searchable(search.value);
    const found = rows.filter((row) => row.key.includes(query) && (!filter?.value || row.group === filter.value));
    body.replaceChildren(...found.slice(0, shown).map(line));
    status.textContent = `Showing ${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    more.hidden = found.length <= shown;
    map?.show(new Set(found));
    markChosen();
  }

  function sortBy(column) {
    const heading = headings[column];
    const isNumeric = heading.classList.contains("number");
    const isRising = heading.ariaSort ? heading.ariaSort === "descending" : !isNumeric;
    const compare = isNumeric ? (a, b) => a - b : new Intl.Collator().compare;
    // Rows with no value come last in both directions.
    rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
      a === null || b === null ? (a === null) - (b === null) : (isRising ? 1 : -1) * compare(a, b),
    );
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = isRising ? "ascending" : "descending";
    draw();
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
  filter?.append(...groups.map((group) => new Option(group)));
  for (const control of [search, filter]) {
    control?.addEventListener("input", () => {
      shown = PAGE;
      draw();
    });
  }
  more.addEventListener("click", () => {
    shown += 4 * PAGE;
    draw();
  });
  draw();
  if (chosen) showDetails(chosen, { isAsked: false });
}

for (const listing of document.querySelectorAll(".listing")) enableListing(listing);
