// Where a view's panels come from: the data in this file, or the server. An answer is {title, panels} or {error}.

// The server sends a phrase's page in parts, so that the first is shown while the rest is looked up.
const LATER_PARTS = DATA.is_live ? ["examples", "variants", "trend", "collocates"] : [];
const answers = new Map();

async function askServer(name, parameters) {
  const url = `/api/${name}?${parameters}`;
  if (answers.has(url)) return answers.get(url);
  try {
    const response = await fetch(url);
    const answer = await response.json();
    if (response.ok) answers.set(url, answer);
    return answer;
  } catch {
    return { error: "The server gave no answer. If it has stopped, start it again with `addcomp serve RUN`." };
  }
}

function askFile(phrase) {
  const entry = entries().get(phrase);
  if (!entry) return { error: `“${phrase}” is not in this file. ${DATA.scope}` };
  const details = DETAILS.get(phrase) ?? [];
  const isShown = (_, index) => index > 0 && !(details[0]?.verdict && entry.columns[index].key === "verdict");
  const figures = { columns: entry.columns.filter(isShown), rows: [entry.row.filter(isShown)] };
  const note = !details.length && `This file has only these figures for it. ${DATA.scope}`;
  return { title: phrase, panels: [...details, { area: "top", figures }], note };
}

function askAboutPhrase(parameters) {
  return DATA.is_live ? askServer("phrase", parameters) : askFile(parameters.get("q") ?? "");
}
