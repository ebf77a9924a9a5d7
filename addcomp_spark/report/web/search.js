// One search over every word and phrase that the page lists or draws.

// How well an entry matches, best first.
const [EXACT, SAME_LETTERS, WHOLE_WORDS, WORD_START, SLIP, INSIDE] = [0, 1, 2, 3, 4, 5];
const MIN_LETTERS_FOR_SLIP = 4;
// Letters that Unicode does not split into a plain letter and an accent.
const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

let allEntries;

// From each phrase to the columns and the row of its figures. The first table that has the phrase gives them.
function entries() {
  if (allEntries) return allEntries;
  allEntries = new Map();
  const unlisted = { columns: [], rows: [...DETAILS.keys()].map((phrase) => [phrase]) };
  for (const { columns, rows } of [...DATA.listings, ...DATA.charts, unlisted]) {
    for (const row of rows) {
      if (!allEntries.has(row[0])) allEntries.set(row[0], { phrase: row[0], columns, row });
    }
  }
  return allEntries;
}

function figureOf({ columns, row }, key) {
  return row[columns.findIndex((column) => column.key === key)] ?? null;
}

// Without case, accents or punctuation.
function folded(text) {
  const words = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, "")
    .replace(/[łøđðħıßæœþ]/g, (letter) => PLAIN_LETTERS[letter])
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean);
  return { spaced: ` ${words.join(" ")} `, letters: words.join("") };
}

// Whether one letter is added, dropped, changed, or swapped with the next.
function differBySlip(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const agreeAfter = (inA, inB) => a.slice(same + inA) === b.slice(same + inB);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same] && agreeAfter(2, 2);
  return agreeAfter(1, 0) || agreeAfter(0, 1) || agreeAfter(1, 1) || isSwap;
}

function closeness(entry, query) {
  if (entry.phrase === query.text || spelled(entry.phrase) === query.text) return EXACT;
  if (!query.letters) return null;
  const { spaced, letters } = (entry.folded ??= folded(entry.phrase));
  if (letters === query.letters) return SAME_LETTERS;
  if (spaced.includes(query.spaced)) return WHOLE_WORDS;
  if (spaced.includes(query.spaced.trimEnd())) return WORD_START;
  if (query.letters.length >= MIN_LETTERS_FOR_SLIP && differBySlip(letters, query.letters)) return SLIP;
  return spaced.includes(query.spaced.trim()) ? INSIDE : null;
}

// The entries that match, each with its closeness. Among equals, the same punctuation and then a higher count lead.
function search(text) {
  const query = { text: text.trim(), ...folded(text) };
  const matches = [];
  for (const entry of entries().values()) {
    const rank = closeness(entry, query);
    if (rank !== null) matches.push({ ...entry, rank, count: figureOf(entry, "count") });
  }
  const isAsTyped = (match) => match.phrase === query.text.toLowerCase();
  return matches.sort((a, b) => a.rank - b.rank || isAsTyped(b) - isAsTyped(a) || b.count - a.count);
}

// Other spellings of a phrase, its own words, and the longer phrases that hold it.
function relatedPhrases(phrase, limit) {
  const words = phrase.split(" ").filter((word) => DATA.is_live || entries().has(word));
  const longer = search(phrase).filter((match) => match.rank <= WHOLE_WORDS);
  const related = new Set([...words, ...longer.map((match) => match.phrase)]);
  related.delete(phrase);
  return [...related].slice(0, limit);
}
