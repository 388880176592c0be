// Before a game: who sits where, the games left unfinished, and the finished ones.

import { ask, clearTrouble, upload } from "./api.js";
import { rulesOf } from "./choices.js";
import { playersControl, skillControl } from "./controls.js";
import { button, filePicker, h, labelled, range, select, show } from "./dom.js";
import { botName, capital, counted } from "./words.js";

function seatsOf(game, choices) {
  const bot = choices.who in game.bots ? choices.who : game.usual_bot;
  const isOffered = (label) => label === "human" || label in game.bots;
  return range(0, choices.players - 1).map((seat) => (isOffered(choices.seats[seat]) ? choices.seats[seat] : seat ? bot : "human"));
}

function newGame(game, choices, { modes, openings }) {
  const [seats, skill] = [h("div.controls"), skillControl(game, choices, () => {})];
  const offered = [["human", "a person"], ...Object.keys(game.bots).map((name) => [name, botName(name)])];
  const hints = h("input.switch", { type: "checkbox", role: "switch", id: "hints", checked: choices.hints && !game.for_score });
  const deal = h("button.button.primary.large", { id: "deal" });
  const mode = () => (modes.includes(choices.mode) ? choices.mode : game.plain_mode);

  const first = h("div");
  let opening = "";

  function drawOpenings() {
    const offered = Object.entries(openings[mode()] ?? {}).map(([name, text]) => [text, name]);
    if (!offered.some(([text]) => text === opening)) opening = "";
    const picker = select([["", "drawn at random"], ...offered], opening, (text) => (opening = text), { id: "opening" });
    first.hidden = !offered.length;
    show(first, offered.length > 0 && labelled(`First ${game.drawn}`, picker));
  }

  function follow() {
    const chosen = seatsOf(game, choices);
    skill.hidden = !chosen.includes("graded");
    hints.disabled = !chosen.includes("human");
    deal.textContent = hints.disabled ? "Let the bots play" : "Start the game";
  }

  function drawSeats() {
    const pick = (seat) => (label) => (choices.set({ seats: seatsOf(game, choices).with(seat, label) }), follow());
    show(seats, seatsOf(game, choices).map((label, seat) => labelled(`Player ${seat + 1}`, select(offered, label, pick(seat), { id: `seat-${seat + 1}` }))), skill);
    follow();
  }

  async function onsubmit(event) {
    event.preventDefault();
    choices.set({ hints: hints.checked });
    [deal.disabled, deal.textContent] = [true, "Setting the table…"];
    const seating = { seats: seatsOf(game, choices), skill: choices.skill, hints: hints.checked && !hints.disabled };
    const dealt = ask("deal", { ...rulesOf(game, choices), mode: mode() || null, opening: opening || null, ...seating });
    location.hash = `#table/${(await dealt.finally(() => ((deal.disabled = false), follow()))).id}`;
  }

  const changes = Object.keys(choices.changes).length;
  const modePicker = modes.length > 0 && labelled("Mode", select(modes, mode(), (to) => (choices.set({ mode: to }), drawOpenings()), { id: "mode" }));
  drawSeats();
  drawOpenings();
  return h(
    "form.panel.new-game",
    { onsubmit },
    h("h2", "A new game"),
    h("p", changes ? `Your rules, with ${counted(changes, "change")}. ` : "The published rules. ", h("a", { href: "#rules" }, "Change the rules")),
    h("div.controls", modePicker, playersControl(game, choices, drawSeats), first),
    seats,
    !game.for_score && h("label.hints", hints, h("span", "Hints", h("small", "Each move is played out to show its chances. The record says that hints were on."))),
    deal,
  );
}

function unfinished(rows) {
  const line = ({ id, started, seats, mode, moves }) => {
    const giveUp = async () => confirm("Give up this game? It will not be recorded.") && (await ask("give-up", { id }), item.remove());
    const about = h("span", h("strong", capital([mode, seats.join(", ")].filter(Boolean).join(": "))), h("small", `Started ${started}, ${counted(moves, "move")} made`));
    const item = h("li", about, h("a.button.primary", { href: `#table/${id}` }, "Go on"), button("Give up", giveUp));
    return item;
  };
  return rows.length > 0 && h("section.panel", h("h2", "Unfinished games"), h("ul.games", rows.map(line)));
}

function outcome({ result, loser, winners }, together) {
  if (result) return capital(result);
  if (loser) return `Player ${loser} lost`;
  if (together) return winners ? "Win" : "Loss";
  return winners ? `Player ${winners} won` : "No winner";
}

function finished(game, listing, file) {
  const list = h("div");

  function draw({ source, rows, total, others }, name) {
    const line = (row) => {
      const notes = [row.seats, row.changed && "changed rules", row.hints && "with hints"].filter(Boolean);
      const title = `${row.number}. ${[outcome(row, game.together), row.mode].filter(Boolean).join(", ")}`;
      return h("li", h("span", h("strong", title), h("small", notes.join(" · "))), h("a.button", { href: `#review/${source}/${row.number}` }, "Review"));
    };
    const notes = [
      `${name} holds ${total ? counted(total, "game") : "no game"} of ${game.title}${others ? `, and ${others} of other games` : ""}.`,
      total > rows.length && `The latest ${rows.length} are listed.`,
    ];
    show(list, h("p.note", notes.filter(Boolean).join(" ")), h("ul.games", rows.map(line)));
  }

  const open = async (picked) => (draw(await upload("load-records", game.name, picked), picked.name), clearTrouble());
  draw(listing, file);
  return h("section.panel", { id: "finished" }, h("header", h("h2", "Finished games"), filePicker("Open a file of records", open)), list);
}

export async function lobbyScreen({ root, game, table, choices }) {
  const rules = { ...rulesOf(game, choices), players: choices.players };
  const [lobby, form] = await Promise.all([ask("lobby", { game: game.name }), ask("form", rules)]);
  root.className = "lobby";
  show(
    root,
    h("header.lobby-head", h("div", h("h1", `Play ${game.title}`), h("p", `${game.summary}.`)), table.cover?.()),
    newGame(game, choices, form),
    h("div.panels", unfinished(lobby.unfinished), finished(game, lobby.finished, lobby.file)),
  );
}
