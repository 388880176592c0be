// The Playtesters screen: `calibrate`, and then bots that are like them.

import { ask, download, upload } from "../api.js";
import { MY_PLAYTESTERS, rulesOf } from "../choices.js";
import { keptInput, playersControl } from "../controls.js";
import { button, filePicker, h, labelled, select } from "../dom.js";
import { capital } from "../words.js";
import { askForm, notes, showStudy, table, warnings, Work } from "./work.js";

const SKILL_STEP = 5;

/** A new fit takes the seats at once. A bot at the table gets the nearest skill. */
function adopt(game, choices, { audience, skill }) {
  if (audience === choices.playtesters) return;
  const nearest = Math.min(game.skills[1], Math.max(game.skills[0], SKILL_STEP * Math.round(skill / SKILL_STEP)));
  choices.set({ playtesters: audience, who: MY_PLAYTESTERS, skill: skill === null ? choices.skill : nearest });
}

function fit(work, { game, choices }, found) {
  adopt(game, choices, found);
  const links = [h("a.button.primary", { href: "#rules" }, "See their win rates"), h("a.button.primary", { href: "#targets" }, "Reach my targets")];
  const save = button("Download the audience", () => download(null, "my-playtesters.toml", found.audience));
  return [
    warnings(found.warnings),
    h("section.panel", { id: "fit" }, h("h2", "How well they play"), h("p", game.skill_means), notes(found.head), found.tables.map(table), notes(found.notes)),
    h("section.panel", h("p", `Bots that are like them are now offered as “${MY_PLAYTESTERS}”, under “Played by”.`), h("div.toolbar", links, save, work.downloads(found))),
  ];
}

export async function playtestersScreen(context) {
  const { root, game, choices } = context;
  const { modes } = await askForm(game, choices);
  const work = new Work(context, "calibrate", "Fit these rates", (found) => fit(work, context, found));
  const played = select([["published", "the published rules"], ["own", "my changed rules"]], "published", () => {}, { id: "played" });
  const rules = () => ({ ...rulesOf(game, choices), ...(played.value === "published" && { changes: {} }) });

  const boxes = (modes.length ? modes : [""]).map((mode) => [mode, keptInput(choices, `rate-${mode}`), keptInput(choices, `games-${mode}`, { type: "number", min: 1, placeholder: "20" })]);
  const told = ([mode, rate, games]) => [mode, `${rate.value.trim().replace(/\s*%?$/, "%")}${games.value && `/${games.value}`}`];
  const rates = () => ({ ...rules(), players: choices.players, rates: Object.fromEntries(boxes.filter(([, rate]) => rate.value.trim()).map(told)) });
  const line = ([mode, rate, games]) => h("div.controls", labelled(`${capital(mode || "games")} won (%)`, rate), labelled("Out of how many games", games));

  const fitLog = (file) => work.start(async () => ({ ...rules(), log: await upload(game.name, file) }));
  const emptyLog = async () => download(game, "playtests.csv", (await ask("empty-log", { game: game.name })).text);
  const form = work.form(
    rates,
    Object.keys(choices.changes).length > 0 && labelled("They played", played),
    h("h2", "From a log"),
    h("p.note", "A spreadsheet with a row for each game (CSV, xlsx or ods, up to 3 MB), or a file of games played here."),
    h("div.toolbar", filePicker("Upload a log", fitLog), button("Download an empty log", emptyLog)),
    h("h2", "Or from win rates"),
    h("div.controls", playersControl(game, choices)),
    h("div.rates", boxes.map(line)),
  );
  showStudy(root, "My playtesters", "Tell Tripot how your playtests went, and it makes bots that win as often as your players do.", form, work.element);
}
