// Draws a Panel of content.py, whether it came with the file or from the server.

function panelOf(panel) {
  const { title, verdict, text, figures, phrases, quotes, passage, table, links } = panel;
  return make(
    "div",
    { className: "panel" },
    title && make("h3", {}, title),
    text && (verdict ? make("p", { className: "answer" }, verdictBadge(verdict), " ", text) : prose(text)),
    figures && figuresOf(figures),
    phrases && make("p", { className: "phrases" }, phrases.map(phraseLink)),
    quotes?.map(quoteOf),
    passage?.map((sentence) => make("p", { className: "passage", dir: "auto" }, sentence.map(pieceOf))),
    table?.bars && barsOf(table),
    table && tableOf(table),
    (links || quotes) && make("p", { className: "controls" }, links?.map(link), quotes && quotesButton(quotes)),
  );
}

// One row of a table, and what its columns mean.
function figuresOf({ columns, rows: [row] }) {
  const known = columns.map((column, index) => ({ ...column, value: row[index] })).filter(({ value }) => value !== null);
  const explained = known.filter(({ key }) => Object.hasOwn(DATA.legend, key));
  const figure = (column) => make("div", {}, make("dt", {}, column.heading), make("dd", {}, formatted(column.value, column)));
  const meaning = ({ key, heading }) => make("p", { className: "note" }, make("b", {}, heading), `: ${DATA.legend[key]}`);
  return [
    make("dl", { className: "figures" }, known.map(figure)),
    explained.length > 0 && make("details", {}, make("summary", {}, "What these figures mean"), explained.map(meaning)),
  ];
}

function quoteOf([before, match, after, source, fields]) {
  const credit = make("cite", {}, source?.view ? link(source) : source, fields && ` (${fields})`);
  return make("blockquote", { dir: "auto" }, before, make("mark", {}, match), after, " ", credit);
}

function quotesButton(quotes) {
  const headings = ["before", "match", "after", "document", "fields"].slice(0, quotes[0].length);
  return downloadButton("sentences", () => [headings, ...quotes]);
}

// A piece of a document's sentence: plain text, a term, or the phrase that the reader came for.
function pieceOf([text, phrase, isSought]) {
  const piece = phrase ? link({ text, view: "phrase", parameters: { q: phrase } }) : text;
  return isSought ? make("mark", {}, piece) : piece;
}

// A picture of the table below it. Each row's bar stands at its first value, so years without text leave a gap.
function barsOf({ columns, rows, bars }) {
  const index = columns.findIndex((column) => column.key === bars);
  const highest = rows.reduce((height, row) => Math.max(height, row[index]), 0);
  const label = (value) => `${formatted(value, columns[index])} ${columns[index].heading}`;
  const [first, last] = [rows[0][0], rows.at(-1)[0]];
  const step = Math.min(...rows.slice(1).map((row, previous) => row[0] - rows[previous][0]));
  const percent = (distance) => `${(100 * distance) / (last - first + step)}%`;

  function bar(row) {
    const element = make("span", { title: `${row[0]}: ${label(row[index])}` });
    const height = `${(100 * row[index]) / highest}%`;
    Object.assign(element.style, { left: percent(row[0] - first), width: percent(step), height });
    return element;
  }

  const axis = [first, `at most ${label(highest)}`, last];
  return [
    make("div", { className: "bars", ariaHidden: true }, rows.map(bar)),
    make("p", { className: "axis note" }, axis.map((text) => make("span", {}, String(text)))),
  ];
}
