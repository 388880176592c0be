// What the user has chosen. The browser keeps one copy for all its tabs, so a reload loses nothing.

export const MY_PLAYTESTERS = "my playtesters";

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null; // A browser that keeps nothing starts from the usual choices.
  }
}

function stored(key, usual) {
  const values = {
    ...usual,
    ...read(key),
    set(changes) {
      Object.assign(this, changes);
      try {
        localStorage.setItem(key, JSON.stringify({ ...read(key), ...changes }));
      } catch {
        // They then last as long as the page.
      }
    },
  };
  addEventListener("storage", (event) => {
    if (event.key !== key) return;
    Object.assign(values, read(key));
    if (values !== preferences) dispatchEvent(new Event("choices-elsewhere"));
  });
  return values;
}

export const preferences = stored("tripot", { pace: "normal", knows: [] });

export const isSame = (one, other) => one.edition === other.edition && JSON.stringify(one.changes) === JSON.stringify(other.changes);

/** The rules that were there can be brought back. */
export function replaceRules(choices, { edition, changes }) {
  if (isSame(choices, { edition, changes })) return;
  const replaced = Object.keys(choices.changes).length ? { edition: choices.edition, changes: choices.changes } : choices.replaced;
  choices.set({ edition, changes, replaced });
}

export const audiencesOf = (game, choices) => [...(choices.playtesters ? [MY_PLAYTESTERS] : []), ...game.audiences];

/** Those of one game. Any that the server no longer offers go back to the usual ones. */
export function choicesFor(game) {
  const [fewest, most] = game.players;
  const usual = {
    ...{ edition: game.editions[0], changes: {}, replaced: null },
    ...{ players: Math.min(most, Math.max(fewest, 2)), who: game.usual_bot, skill: 60, playtesters: "" },
    ...{ mode: game.plain_mode, seats: [], roles: [], hints: false, records: null },
    typed: {},
  };
  const choices = stored(`tripot ${game.name}`, usual);
  if (game.rules && game.rules.start !== choices.start) {
    replaceRules(choices, game.rules);
    choices.set({ start: game.rules.start });
  }
  if (!game.editions.includes(choices.edition)) choices.set({ edition: usual.edition });
  if (choices.players < fewest || choices.players > most) choices.set({ players: usual.players });
  if (![...Object.keys(game.bots), ...audiencesOf(game, choices)].includes(choices.who)) choices.set({ who: usual.who });
  return choices;
}

export const rulesOf = (game, { edition, changes }) => ({ game: game.name, edition, changes });

export const playersOf = ({ players, who, skill, playtesters }) => ({ players, who, skill, ...(who === MY_PLAYTESTERS && { playtesters }) });
