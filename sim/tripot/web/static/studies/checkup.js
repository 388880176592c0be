// The Checkup screen.

import { rulesOf } from "../choices.js";
import { rulesLine } from "../controls.js";
import { h } from "../dom.js";
import { askForm, inFull, showStudy, warnings, Work } from "./work.js";

const finding = ([text, command]) => h("li", text, command && h("details", h("summary", "Look closer in a terminal"), h("pre.command", command)));

export async function checkupScreen(context) {
  const { root, game, choices } = context;
  const form = await askForm(game, choices);
  const work = new Work(context, "checkup", "Check the game", (found) => [
    work.ofOtherRules(found.asked),
    warnings(found.warnings),
    found.sections.map(([heading, own]) => h("section.panel", h("h2", heading), h("ul.findings", own.map(finding)))),
    h("section.panel", found.notes.map((text) => h("p", text)), h("div.toolbar", work.downloads(found))),
    inFull(found, []),
  ]);
  const limit = h("p.note", "It takes a few minutes, and stops after 30.");
  const lead = "Good bots play the game, and Tripot looks for what is unfair, useless, too strong or too long.";
  showStudy(root, `A checkup of ${game.title}`, lead, work.form(() => rulesOf(game, choices), rulesLine(form), limit), work.element);
}
