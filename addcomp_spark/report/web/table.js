// A table to filter, sort, extend and download. Its state is in the address, under the table's name.

const FIRST_ROWS = 15;
const MORE_ROWS = 50;
const COLLATOR = new Intl.Collator();

// A column without digits holds texts, or numbers such as years, which are shown as they are.
function formatted(value, { digits }) {
  if (typeof value !== "number" || digits === null) return String(value ?? "–");
  const unsignedZero = value || 0;
  return unsignedZero.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function verdictBadge(verdict) {
  return make("span", { className: `verdict ${verdict}` }, verdict);
}

// A cell holds a number, a text, a link {text, view, parameters}, or the pieces of a sentence.
function plainValue(value) {
  return Array.isArray(value) ? value.map(([text]) => text).join("") : (value?.text ?? value);
}

function tableOf(table) {
  const { name, rows } = table;
  const columns = table.columns.slice(0, table.shown_columns ?? undefined);
  const filtered = table.columns.findIndex((column) => column.key === table.filter);
  const setting = (key) => currentAddress().parameters.get(`${name}.${key}`) ?? "";
  const status = make("span", { role: "status" });
  const body = make("tbody", {});
  const more = make("button", { onclick: showMore }, "Show more");
  const headings = columns.map(heading);
  const isWide = columns.length > 3 || rows[0]?.some(Array.isArray);

  function change(key, value) {
    remember({ [`${name}.${key}`]: value });
    draw();
  }

  function showMore() {
    const firstNew = body.rows.length;
    change("rows", firstNew + MORE_ROWS);
    const row = body.rows[firstNew];
    (row.querySelector("a") ?? Object.assign(row, { tabIndex: -1 })).focus();
  }

  // Numbers are sorted downwards first, and texts upwards. A minus before the key means downwards.
  function heading(column) {
    const isNumber = column.digits !== null;
    const [first, second] = isNumber ? [`-${column.key}`, column.key] : [column.key, `-${column.key}`];
    const onclick = () => change("sort", setting("sort") === first ? second : first);
    return make("th", { scope: "col", className: isNumber ? "number" : "" }, make("button", { onclick }, column.heading));
  }

  function filterMenu() {
    const values = [...new Set(rows.map((row) => row[filtered]))].filter(Boolean).sort();
    const menu = make("select", {}, new Option("all", ""), values.map((value) => new Option(value)));
    Object.assign(menu, { value: setting("only"), onchange: () => change("only", menu.value) });
    return make("label", {}, `${table.columns[filtered].heading} `, menu);
  }

  // Rows with no value come last in both directions.
  function chosenRows() {
    const only = setting("only");
    const chosen = rows.filter((row) => !only || row[filtered] === only);
    const sign = setting("sort").startsWith("-") ? -1 : 1;
    const sorted = columns.findIndex((column) => column.key === setting("sort").replace(/^-/, ""));
    headings.forEach((element, index) => {
      element.ariaSort = index !== sorted ? null : sign < 0 ? "descending" : "ascending";
    });
    if (sorted < 0) return chosen;
    return chosen.sort((first, second) => {
      const [a, b] = [plainValue(first[sorted]), plainValue(second[sorted])];
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (typeof a === "number" ? a - b : COLLATOR.compare(a, b));
    });
  }

  function content(value, index) {
    if (index === 0 && table.opens_phrases) return phraseLink(value);
    if (value?.view) return link(value);
    if (Array.isArray(value)) return value.map(pieceOf);
    return value && columns[index].key === "verdict" ? verdictBadge(value) : formatted(value, columns[index]);
  }

  function line(row) {
    const cells = columns.map((column, index) => {
      const cell = make("td", { className: headings[index].className }, content(row[index], index));
      cell.dataset.heading = column.heading;
      cell.classList.toggle("missing", row[index] === null);
      cell.classList.toggle("sentence", Array.isArray(row[index]));
      return cell;
    });
    return make("tr", {}, cells);
  }

  function draw() {
    const chosen = chosenRows();
    const shown = chosen.slice(0, Math.max(FIRST_ROWS, Number(setting("rows")) || 0));
    body.replaceChildren(...shown.map(line));
    status.textContent = `${shown.length.toLocaleString("en")} of ${chosen.length.toLocaleString("en")}`;
    more.hidden = shown.length === chosen.length;
  }

  const records = () => [table.columns.map((column) => column.heading), ...chosenRows()];
  draw();
  return make(
    "div",
    { className: "listing" },
    filtered >= 0 && make("p", { className: "controls" }, filterMenu()),
    make("table", { className: isWide ? "wide" : "" }, make("thead", {}, make("tr", {}, headings)), body),
    make("p", { className: "controls" }, more, status, downloadButton(name, records)),
    table.note && prose(table.note, "note"),
  );
}

// An apostrophe keeps a spreadsheet from running a text as a formula.
function csvField(cell) {
  const value = plainValue(cell) ?? "";
  return typeof value === "string" ? `"${value.replace(/^('*[=+\-@\t\r])/, "'$1").replaceAll('"', '""')}"` : value;
}

// The byte-order mark tells Excel that the file is UTF-8.
function downloadButton(name, records) {
  function onclick() {
    const lines = records().map((record) => `${record.map(csvField).join(",")}\r\n`);
    const file = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
    make("a", { href: file, download: `${name}.csv` }).click();
    URL.revokeObjectURL(file);
  }
  return make("button", { className: "download", onclick }, "Download CSV");
}
