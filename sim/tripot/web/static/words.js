// Numbers and names as the page writes them.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const whole = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const points = (share, digits = 0) => (100 * share).toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−");
export const percent = (share, digits = 0) => `${points(share, digits)}%`;

export const interval = ({ low, high }, digits = 0) => `[${points(low, digits)}, ${points(high, digits)}]`;

export function spelt(value) {
  if (Array.isArray(value)) return value.join(", ") || "none";
  return typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
}

/** Changes as `--set` takes them, in short. */
export const changesTold = (changes) => Object.entries(changes).map(([key, value]) => `${key.replaceAll("_", " ")}: ${spelt(value).slice(0, 40)}`).join("; ");

/** Who has a seat, in a word or two. */
export function seatRole({ seats, viewer }, seat) {
  if (seats[seat] !== "human") return seats[seat].replace("@skill=", ", skill ");
  return seat === viewer ? "you" : "person";
}

export const botName = (name) => `the bot ${name}${name === "graded" ? " (any skill)" : ""}`;
