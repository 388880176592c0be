// One gesture does one thing. The second half of a double click lands on whatever the first has
// drawn there, and a held key presses it again and again, so both are dropped.

const PAUSE = 400; // In milliseconds.
const REACH = 24; // In pixels.
const KEYS = ["Enter", " "];

/** A control that is marked `data-repeats` is meant to be pressed many times. */
const isGuarded = ({ target }) => target.closest?.("button, a") && !target.closest("[data-repeats]");

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function dropRepeats() {
  let last;
  const onclick = (event) => {
    if (!event.detail || !isGuarded(event)) return; // A click from the keyboard has no `detail`.
    const isSoon = last && event.timeStamp - last.timeStamp < PAUSE;
    const isNear = last && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < REACH;
    if (event.detail > 1 || (isSoon && isNear)) drop(event);
    else last = event;
  };
  addEventListener("click", onclick, true);
  addEventListener("keydown", (event) => event.repeat && KEYS.includes(event.key) && isGuarded(event) && drop(event), true);
}
