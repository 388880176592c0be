// A forecast's figures: the ladder of modes, the table of lots, and how a game goes.

import { button, h, select } from "./dom.js";
import { capital, counted, interval, percent, points, whole } from "./words.js";

const ROUGH = " With so few games, the doubt about an audience is only rough, and may be too small.";

const nameOf = (labels) =>
  capital(Object.entries(labels).map(([name, value]) => (name === "seat" ? `seat ${value}` : value)).join(", ") || "all games");

function gamesOf({ now, published }) {
  const others = published && published.games !== now.games ? ` (${whole(published.games)} for a published one)` : "";
  return `${counted(now.games, "game")} for each figure${others}`;
}

const amount = (number, digits = 2) => points(number / 100, digits);

/** `words` are for a fall and for a rise. Where a fall is "better", it has the colour of a gain. */
function verdict({ value, low, high, on_average }, { isShare, words }) {
  const size = (number) => (isShare ? points(number, 1) : amount(number));
  if ((low <= 0 && high >= 0) || !/[1-9]/.test(size(value))) return h("span.verdict", `No clear change [${size(low)}, ${size(high)}]`);
  const [down, up] = (words ?? ["down", "up"]).map(capital);
  const [near, far] = value > 0 ? [low, high] : [-high, -low];
  const by = `${size(Math.abs(value))}${isShare ? " points" : ""}`;
  return h("span.verdict", { class: value > 0 === (down !== "Better") ? "up" : "down" }, `${value > 0 ? `▲ ${up}` : `▼ ${down}`} by ${by} [${size(near)}, ${size(far)}]${on_average ? " on average" : ""}`);
}

function bar({ value, low, high }, kind) {
  const at = (share) => `${100 * share}%`;
  return h("div.bar", { class: kind }, h("span.fill", { style: { width: at(value) } }), h("span.interval", { style: { left: at(low), width: at(high - low) } }));
}

function rung({ labels, now, published, change }, together) {
  return h(
    "li.rung",
    h("span.name", nameOf(labels)),
    h("div.bars", { "aria-hidden": "true" }, bar(now, "now"), published && bar(published, "published")),
    h("span.figure", h("strong", percent(now.value, 1)), " ", h("small", interval(now, 1))),
    published && h("span.beside", h("span", `Published ${percent(published.value, 1)} ${interval(published, 1)}`), verdict(change, { isShare: true, words: together ? ["harder", "easier"] : null })),
  );
}

/** A figure with no bar. */
function tally(name, { now, published, change }, { isShare, words }) {
  const shown = (number) => (isShare ? percent(number, 1) : amount(number));
  return h(
    "li.tally",
    h("span.name", name),
    h("span.figure", h("strong", shown(now.value)), " ", h("small", `[${shown(now.low)}, ${shown(now.high)}]`)),
    published && h("span.beside", h("span", `Published ${shown(published.value)} [${shown(published.low)}, ${shown(published.high)}]`), verdict(change, { isShare, words })),
  );
}

export function ladder({ meaning, ladder: rows, rough, percent: isShare, directions }, together) {
  return h(
    "section.panel",
    { id: "ladder" },
    h("h2", meaning),
    h("ol.ladder", rows.map((row) => (isShare ? rung(row, together) : tally(nameOf(row.labels), row, { words: directions })))),
    h("p.note", `${gamesOf(rows[0])}, with its 95% interval in brackets.${rough ? ROUGH : ""}`),
  );
}

function cell(row) {
  if (!row) return h("td.empty");
  const { now, published, change } = row;
  const arrow = change?.low > 0 ? "▲ " : change?.high < 0 ? "▼ " : "";
  const [low, high] = now.luck ?? [now.low, now.high];
  const reach = Math.max(high - now.value, now.value - low);
  return h(
    "td",
    { style: { "--share": now.value } },
    h("strong", percent(now.value)),
    h("small", ` ±${points(reach)}`),
    published && h("small.was", `${arrow}was ${percent(published.value)}`),
  );
}

function matrix(rows, names) {
  const [down, ...rest] = Object.keys(names).filter((name) => rows.some((row) => ![null, "none"].includes(row.labels[name])));
  const across = (row) => rest.map((name) => row.labels[name]).join(", ") || "win rate";
  const lines = [...new Set(rows.map((row) => row.labels[down]))];
  const place = (column) => (lines.includes(column) ? lines.indexOf(column) : lines.length);
  const columns = [...new Set(rows.map(across))].sort((one, other) => place(one) - place(other));
  const corner = rest.length ? `${names[down]} ↓ ${rest.map((name) => names[name]).join(", ")} →` : names[down];
  const line = (name) => columns.map((column) => cell(rows.find((row) => row.labels[down] === name && across(row) === column)));
  return h(
    "table.matrix",
    h("thead", h("tr", h("th.corner", capital(corner)), columns.map((name) => h("th", { scope: "col" }, capital(name))))),
    h("tbody", lines.map((name) => h("tr", h("th", { scope: "row" }, capital(name)), line(name)))),
  );
}

export function lots({ title, names, rows }, chosen, onpick) {
  const modes = [...new Set(rows.map((row) => row.labels.mode))];
  const mode = modes.includes(chosen) ? chosen : modes[0];
  const own = rows.filter((row) => row.labels.mode === mode);
  const arrows = own[0].published ? " An arrow marks a clear change from the published rules." : "";
  return h(
    "section.panel",
    { id: "lots" },
    h("header", h("h2", `By ${title}`), select(modes, mode, onpick, { id: "lots-mode", "aria-label": `Mode of the table by ${title}` })),
    h("div.scroller", matrix(own, names)),
    h("p.note", `${gamesOf(own[0])}, ± the reach of its 95% interval${own[0].now.luck ? ", from luck alone" : ""}.${arrows}`),
  );
}

export function roles({ roles: rows, percent: isShare, directions }) {
  const line = (row) => (isShare ? rung(row, false) : tally(nameOf(row.labels), row, { words: directions }));
  return h("section.panel", { id: "roles" }, h("h2", "By role"), h("ol.ladder", rows.map(line)), h("p.note", `${gamesOf(rows[0])}.`));
}

export function tallies(rows) {
  const line = (row) => tally(row.meaning + (row.labels.mode ? ` (${row.labels.mode})` : ""), row, { isShare: row.percent });
  return h("section.panel", { id: "tallies" }, h("h2", "How a game goes"), h("ul.ladder", rows.filter((row) => row.now).map(line)));
}

export function commands(lines, saveTable) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(lines.join("\n"));
    target.textContent = "Copied";
  };
  return h(
    "section.panel",
    h("header", h("h2", "Take the figures with you"), h("div.toolbar", button("Download as CSV", saveTable), button("Copy the command", copy, { id: "copy" }))),
    lines.map((line) => h("pre.command", line)),
  );
}

/** The ladder in one line, for a narrow screen that has scrolled past it. */
export function glance({ ladder: rows, percent: isShare }) {
  const shown = ({ value }) => (isShare ? percent(value) : amount(value, 1));
  return rows.slice(0, 4).map(({ labels, now, published }) =>
    h("span", h("small", nameOf(labels)), h("strong", shown(now)), published && h("small", `was ${shown(published)}`)),
  );
}
