// Before a game: who sits where, the games left unfinished, and the finished ones.

import { ask, clearTrouble, upload } from "./api.js";
import { rulesOf } from "./choices.js";
import { playersControl, rulesLine, skillControl } from "./controls.js";
import { button, filePicker, h, labelled, range, select, show } from "./dom.js";
import { botName, capital, changesTold, counted } from "./words.js";

function seatsOf(game, choices) {
  const bot = choices.who in game.bots ? choices.who : game.usual_bot;
  const isOffered = (label) => label === "human" || label in game.bots;
  return range(0, choices.players - 1).map((seat) => (isOffered(choices.seats[seat]) ? choices.seats[seat] : seat ? bot : "human"));
}

const rolesOf = (game, choices) => range(0, choices.players - 1).map((seat) => (game.roles.includes(choices.roles[seat]) ? choices.roles[seat] : "any"));

function newGame(game, choices, form) {
  const { modes, openings } = form;
  const [seats, skill] = [h("div.controls"), skillControl(game, choices)];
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
    const cast = (seat) => (role) => choices.set({ roles: rolesOf(game, choices).with(seat, role) });
    const role = (seat) => select([["any", "dealt at random"], ...game.roles], rolesOf(game, choices)[seat], cast(seat), { id: `role-${seat + 1}` });
    const controls = (label, seat) => [
      labelled(`Player ${seat + 1}`, select(offered, label, pick(seat), { id: `seat-${seat + 1}` })),
      game.roles.length > 0 && labelled(`Role of player ${seat + 1}`, role(seat)),
    ];
    show(seats, seatsOf(game, choices).map(controls), skill);
    follow();
  }

  async function onsubmit(event) {
    event.preventDefault();
    choices.set({ hints: hints.checked });
    [deal.disabled, deal.textContent] = [true, "Setting the table…"];
    const seating = { seats: seatsOf(game, choices), skill: choices.skill, hints: hints.checked && !hints.disabled };
    if (game.roles.length) seating.roles = rolesOf(game, choices);
    const dealt = ask("deal", { ...rulesOf(game, choices), mode: mode() || null, opening: opening || null, ...seating });
    const failed = (error) => ((deal.disabled = false), follow(), Promise.reject(error));
    location.hash = `#table/${(await dealt.catch(failed)).id}`;
  }

  const modePicker = modes.length > 0 && labelled("Mode", select(modes, mode(), (to) => (choices.set({ mode: to }), drawOpenings()), { id: "mode" }));
  drawSeats();
  drawOpenings();
  return h(
    "form.panel.new-game",
    { onsubmit },
    h("h2", "A new game"),
    rulesLine(form),
    h("div.controls", modePicker, playersControl(game, choices, drawSeats), first),
    seats,
    !game.for_score && h("label.hints", hints, h("span", "Hints", h("small", "Each move is played out to show its chances. The record says that hints were on."))),
    deal,
  );
}

function unfinished(rows) {
  const line = ({ id, started, seats, mode, moves, changes }) => {
    const giveUp = async () => confirm("Give up this game? It will not be recorded.") && (await ask("give-up", { id }), item.remove());
    const about = h("span", h("strong", capital([mode, seats.join(", ")].filter(Boolean).join(": "))), h("small", `Started ${started}, ${counted(moves, "move")} made`), h("small", changesTold(changes)));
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

function finished(game, choices, { finished: listing, file, damage }) {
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
    const close = async () => (choices.set({ records: null }), draw((await ask("lobby", { game: game.name })).finished, file));
    const own = source === "file" ? damage.map((text) => h("p.warning", `Passed over: ${text}.`)) : button("Close this file", close);
    show(list, h("p.note", notes.filter(Boolean).join(" ")), own, h("ul.games", rows.map(line)));
  }

  async function open(picked) {
    const opened = await ask("load-records", await upload(game.name, picked));
    choices.set({ records: { source: opened.source, name: picked.name } });
    draw(opened, picked.name);
    clearTrouble();
  }

  draw(listing, listing.source === "file" ? file : choices.records.name);
  return h("section.panel", { id: "finished" }, h("header", h("h2", "Finished games"), filePicker("Open a file of records", open)), list);
}

export async function lobbyScreen({ root, game, table, choices }) {
  const rules = { ...rulesOf(game, choices), players: choices.players };
  const [lobby, form] = await Promise.all([ask("lobby", { game: game.name, source: choices.records?.source }), ask("form", rules)]);
  root.className = "lobby";
  show(
    root,
    h("header.lobby-head", h("div", h("h1", `Play ${game.title}`), h("p", `${game.summary}.`)), table.cover?.()),
    newGame(game, choices, form),
    h("div.panels", unfinished(lobby.unfinished), finished(game, choices, lobby)),
  );
}
