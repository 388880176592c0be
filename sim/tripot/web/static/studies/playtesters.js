// The Playtesters screen: `calibrate`, and then bots that are like them.

import { ask, download, upload } from "../api.js";
import { MY_PLAYTESTERS, rulesOf } from "../choices.js";
import { keptInput, playersControl } from "../controls.js";
import { button, filePicker, h, labelled, select } from "../dom.js";
import { capital, counted } from "../words.js";
import { askForm, inFull, showStudy, typed, warnings, Work } from "./work.js";

const SKILL_STEP = 5;
const RIVALS = "Among rivals, someone wins however they all play, so results cannot tell their skill. Choose one under “Played by” on the Rules screen.";

/** A new fit takes the seats at once, as many as its games mostly had. A bot at the table gets the nearest skill. */
function adopt(game, choices, { audience, players, whole_log: { skill } }) {
  if (audience === choices.playtesters) return;
  const nearest = Math.min(game.skills[1], Math.max(game.skills[0], SKILL_STEP * Math.round(skill / SKILL_STEP)));
  choices.set({ playtesters: audience, who: MY_PLAYTESTERS, players: players ?? choices.players, skill: skill === null ? choices.skill : nearest });
}

function fit(work, { game, choices }, found) {
  adopt(game, choices, found);
  const { skill, games, ci_low, ci_high } = found.whole_log;
  const links = [h("a.button.primary", { href: "#rules" }, "See their win rates"), h("a.button.primary", { href: "#targets" }, "Reach my targets")];
  const save = button("Download the audience", () => download(null, "my-playtesters.toml", found.audience));
  return [
    warnings(found.warnings),
    h(
      "section.panel",
      { id: "fit" },
      h("h2", skill === null ? "These games do not tell their skill" : `Their skill is about ${Math.round(skill)}`),
      skill !== null && h("p", `From ${counted(games, "game")}, it may lie between ${Math.round(ci_low)} and ${Math.round(ci_high)} (95% interval). ${game.skill_means}`),
      h("p", `Bots like them are now offered as “${MY_PLAYTESTERS}”. At the table, the bot graded has their skill.`),
      h("div.toolbar", links, save, work.downloads(found)),
    ),
    Object.assign(inFull(found), { open: true }),
  ];
}

export async function playtestersScreen(context) {
  const { root, game, choices } = context;
  const { modes } = await askForm(game, choices);
  const work = new Work(context, "calibrate", "Fit these rates", (found) => fit(work, context, found));
  const played = select([["published", "the published rules"], ["own", "my changed rules"]], "published", () => {}, { id: "played" });
  const rules = () => ({ ...rulesOf(game, choices), ...(played.value === "published" && { changes: {} }) });

  const boxes = (modes.length ? modes : [""]).map((mode) => [mode, keptInput(choices, `rate-${mode}`), keptInput(choices, `games-${mode}`, { type: "number", min: 1, placeholder: "20" })]);
  const told = ([mode, rate, games]) => [mode, `${typed(rate, "%")}${games.value && `/${games.value}`}`];
  const rates = () => ({ ...rules(), players: choices.players, rates: Object.fromEntries(boxes.filter(([, rate]) => rate.value.trim()).map(told)) });
  const line = ([mode, rate, games]) => h("div.controls", labelled(`${capital(mode || "games")} won (%)`, rate), labelled("Out of how many games", games));

  const fitLog = (file) => work.start(async () => ({ ...rules(), log: await upload(game.name, file) }));
  const emptyLog = async () => download(game, "playtests.csv", (await ask("empty-log", { game: game.name })).text);
  const form = work.form(
    rates,
    !game.together && game.players[0] > 1 && h("p.warning", RIVALS),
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
