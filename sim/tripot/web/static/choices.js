// What the user has chosen. The browser keeps it, so a reload loses nothing.

function stored(key, usual) {
  let values = usual;
  try {
    values = { ...usual, ...JSON.parse(localStorage.getItem(key)) };
  } catch {
    // A browser that keeps nothing starts from the usual choices.
  }
  return Object.assign(values, {
    set(changes) {
      Object.assign(this, changes);
      try {
        localStorage.setItem(key, JSON.stringify(this));
      } catch {
        // They then last as long as the page.
      }
    },
  });
}

export const preferences = stored("tripot", { pace: "normal", knows: [] });

/** Those of one game. Any that the server no longer offers go back to the usual ones. */
export function choicesFor(game) {
  const [fewest, most] = game.players;
  const usual = {
    edition: game.editions[0],
    changes: {},
    players: Math.min(most, Math.max(fewest, 2)),
    who: game.usual_bot,
    skill: 60,
    mode: game.plain_mode,
    seats: [],
    hints: false,
  };
  const choices = stored(`tripot ${game.name}`, usual);
  if (game.rules && game.rules.start !== choices.start) choices.set(game.rules);
  if (!game.editions.includes(choices.edition)) choices.edition = usual.edition;
  if (choices.players < fewest || choices.players > most) choices.players = usual.players;
  if (![...Object.keys(game.bots), ...game.audiences].includes(choices.who)) choices.who = usual.who;
  return choices;
}

export const rulesOf = (game, { edition, changes }) => ({ game: game.name, edition, changes });
