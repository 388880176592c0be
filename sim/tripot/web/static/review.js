// A finished game: step through it with every card shown, and see which moves cost most.

import { ask } from "./api.js";
import { chart } from "./chart.js";
import { button, h, labelled, select, show } from "./dom.js";
import { eventLines, moveTold, sentence } from "./play.js";
import { changesTold, counted, interval, percent, points } from "./words.js";

const LOG_STEPS = 80;

/** One for each position, and one more before it if the game's table has an interlude there. */
function slidesOf(frames, table) {
  return frames.flatMap((frame, step) => {
    const slide = { ...frame, step };
    return table.interlude?.(frame.scene, frame.latest) ? [{ ...slide, isInterlude: true }, slide] : [slide];
  });
}

class ReviewScreen {
  #place = 0;
  #run = 0;
  #analysis = { done: 0, chart: [], costliest: [] };
  #felt = h("div.felt");
  #chart = h("div");
  #costliest = h("div", { id: "costliest" });
  #log = h("ol.log", { tabindex: 0, "aria-label": "What has happened" });
  #counter = h("span.counter");

  constructor({ root, game, table, signal }, opened) {
    Object.assign(this, { table, signal, opened, slides: slidesOf(opened.frames, table) });
    this.slider = h("input", { type: "range", min: 0, max: this.slides.length - 1, value: 0, "aria-label": "The place in the game" });
    this.slider.addEventListener("input", () => this.#go(this.slider.valueAsNumber));
    const seat = game.together ? 0 : Math.max(0, opened.seats.indexOf("human"));
    const seats = opened.seats.map((_, each) => [each, `player ${each + 1}`]);
    const picker = !game.together && labelled("For", select(seats, seat, (to) => this.#analyse(to)));
    const steps = h(
      "div.stepping",
      { "data-repeats": true },
      button("‹ Back", () => this.#go(this.#place - 1), { id: "back" }),
      this.slider,
      button("Next ›", () => this.#go(this.#place + 1), { id: "next", class: "primary" }),
      this.#counter,
    );
    this.side = h(
      "div.panels",
      h("section.panel", h("header", h("h2", `The chance of ${opened.goal}`), picker), this.#chart),
      h("section.panel", h("h2", "The costliest moves"), this.#costliest),
    );
    const about = [opened.mode && `Mode: ${opened.mode}`, `Seats: ${opened.seats.join(", ")}`, changesTold(opened.changes)].filter(Boolean);
    const story = h("section.panel.story", h("h2", "So far"), this.#log);
    root.className = "play review";
    show(root, h("header.review-head", h("div", h("h1", `Review. ${opened.ending}`), h("p.note", about.join(" · "))), steps), this.#felt, h("aside.side", this.side, story));
    addEventListener("keydown", (event) => this.#key(event), { signal });
    this.#go(0);
    this.#analyse(seat);
  }

  #key(event) {
    const move = { ArrowLeft: -1, ArrowRight: +1 }[event.key];
    if (move && !event.altKey && !event.target.matches("input, select")) this.#go(this.#place + move);
  }

  #goToStep(step) {
    this.#go(this.slides.findLastIndex((slide) => slide.step <= step));
  }

  #notice({ step, scene }) {
    const next = this.opened.frames[step + 1]?.latest[0];
    const costly = this.#analysis.costliest.find((row) => row.step === step);
    if (!next) return h("strong.ending", this.opened.ending);
    const better = costly && h("span.better", " Better: ", moveTold(this.table, costly.better, scene), ".");
    return h("span", "Coming next. ", sentence(this.table, next.text), better);
  }

  #go(place) {
    this.#place = this.slider.value = Math.min(this.slides.length - 1, Math.max(0, place));
    const slide = this.slides[this.#place];
    const context = { ...slide, seats: this.opened.seats, viewer: null, moves: [], notice: this.#notice(slide) };
    show(this.#felt, slide.isInterlude ? this.table.interlude(slide.scene, slide.latest) : this.table.draw(slide.scene, context));
    show(this.#log, eventLines(this.table, this.opened.frames.slice(Math.max(0, slide.step - LOG_STEPS), slide.step + 1).flatMap(({ latest }) => latest)));
    this.#log.scrollTop = this.#log.scrollHeight;
    this.#counter.textContent = `${slide.step} of ${counted(this.opened.frames.length - 1, "move")}`;
    this.#drawChart();
  }

  #drawChart() {
    const { frames, guide, goal } = this.opened;
    const [{ chart: line, costliest }, current] = [this.#analysis, this.slides[this.#place].step];
    const rounds = frames.flatMap(({ latest }, step) => (latest.some(({ kind }) => kind === "heading") ? [step] : []));
    const drawn = { points: line, steps: frames.length - 1, current, rounds, marks: costliest.map(({ step }) => step) };
    const here = line.find((point) => point.step === current);
    const figure = here && `After the next move: ${percent(here.chance)} ${interval(here)}. `;
    show(
      this.#chart,
      chart({ ...drawn, label: `The chance of ${goal} over the game`, onpick: (step) => this.#goToStep(step) }),
      line.length > 0 && h("p.note", figure && h("strong.here", figure), `Each point is ${counted((here ?? line[0]).games, "game")} played on by ${guide}, from what the player to move could see. The band is its 95% interval.`),
    );
  }

  #costlyLine({ step, seat, move, better, cost, low, high }) {
    const { scene } = this.opened.frames[step];
    const onclick = () => (this.#goToStep(step), this.#felt.scrollIntoView({ block: "nearest" }));
    return h(
      "li",
      h(
        "button",
        { type: "button", onclick },
        h("span", `Move ${step + 1}, player ${seat + 1}: `, moveTold(this.table, move, scene)),
        h("span", "Better: ", moveTold(this.table, better, scene)),
        h("small", `It cost ${points(cost, 1)} points ${interval({ low, high }, 1)}`),
      ),
    );
  }

  #drawCostliest() {
    const { done, costliest, choices } = this.#analysis;
    this.#costliest.dataset.done = done === 1;
    if (done < 1) return show(this.#costliest, h("progress", { value: done, "aria-label": "Playing the moves out" }), h("p.note", "Playing the moves out…"));
    const again = costliest.length ? `, and these again in ${counted(Math.min(...costliest.map(({ games }) => games)), "fresh game")}. Points are percentage points of that chance` : "";
    show(
      this.#costliest,
      !costliest.length && h("p", choices ? "No move was clearly worse than another." : "There was no choice to make."),
      h("ol.costliest", costliest.map((row) => this.#costlyLine(row))),
      choices > 0 && h("p.note", `Every choice (${choices} in all) was played out${again}.`),
    );
  }

  async #analyse(seat) {
    const run = ++this.#run;
    this.#analysis = { done: 0, chart: [], costliest: [] };
    this.#drawCostliest();
    while (this.#analysis.done < 1) {
      const analysis = await ask("analyse", { id: this.opened.id, seat }).catch((error) => ({ error }));
      if (run !== this.#run || this.signal.aborted) return;
      if (analysis.error) return show(this.side, h("section.panel", h("p.note", { id: "unjudged" }, `The moves are not judged: ${analysis.error.message}.`)));
      this.#analysis = analysis;
      this.#drawChart();
      this.#drawCostliest();
    }
    this.#go(this.#place);
  }
}

export async function reviewScreen(context, source, number) {
  const opened = await ask("open", { game: context.game.name, source, number: Number(number) });
  if (!context.signal.aborted) new ReviewScreen(context, opened);
}
