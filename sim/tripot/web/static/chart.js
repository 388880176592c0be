// The chance of winning over a game, with its 95% band.

import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM, MARK] = [340, 150, 36, 10, 10, 20, 17];

/** `marks` are the steps of the costliest moves, and `rounds` those at which a round begins. */
export function chart({ points, steps, current, marks, rounds, label, onpick }) {
  const x = (step) => LEFT + ((WIDTH - LEFT - RIGHT) * step) / Math.max(1, steps);
  const y = (chance) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - chance);
  const along = (list, part) => list.map((point) => `${x(point.step)},${y(point[part])}`).join(" ");
  const upright = (step, kind) => svg("line", { class: kind, x1: x(step), x2: x(step), y1: y(0), y2: y(1) });
  const level = (chance) => [
    svg("line", { class: "grid", x1: x(0), x2: x(steps), y1: y(chance), y2: y(chance) }),
    svg("text", { x: LEFT - 5, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`),
  ];
  const taken = [];
  const mark = (step, place) => {
    const at = { x: x(step), y: y(points.findLast((point) => point.step <= step)?.chance ?? 0.5) };
    const away = at.y < HEIGHT / 2 ? MARK : -MARK;
    while (taken.some((other) => Math.hypot(other.x - at.x, other.y - at.y) < MARK - 1)) at.y += away;
    taken.push(at);
    return svg("g", { class: "mark" }, svg("circle", { cx: at.x, cy: at.y, r: 8 }), svg("text", { x: at.x, y: at.y + 4 }, place + 1));
  };
  const onclick = ({ currentTarget, clientX }) => {
    const box = currentTarget.getBoundingClientRect();
    onpick(Math.round(((((clientX - box.left) / box.width) * WIDTH - LEFT) / (WIDTH - LEFT - RIGHT)) * steps));
  };
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label, onclick },
    [0, 0.5, 1].map(level),
    rounds.map((step) => upright(step, "grid")),
    svg("text", { x: x(0), y: HEIGHT - 4 }, "start"),
    svg("text", { x: x(steps), y: HEIGHT - 4, "text-anchor": "end" }, `move ${steps}`),
    svg("polygon", { class: "band", points: `${along(points, "high")} ${along(points.toReversed(), "low")}` }),
    svg("polyline", { class: "line", points: along(points, "chance") }),
    upright(current, "cursor"),
    marks.map(mark),
  );
}
