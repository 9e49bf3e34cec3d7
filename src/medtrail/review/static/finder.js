// Select words without the mouse, by typing their first letters.

import { edit, field } from "./commands.js";
import { el } from "./dom.js";
import { Refusal } from "./server.js";

export class Finder {
  /** `search(typed)` gives spans, best first. `changed()` is called whenever `span` may be another. */
  constructor(search, changed) {
    Object.assign(this, { search, changed, span: null, turn: 0, count: el("span.hint") });
    this.input = field(
      {
        "aria-label": "Select words by typing",
        placeholder: "First letters of the words",
        oninput: () => this.#look(0),
        onblur: () => (this.element.hidden = true),
      },
      {
        ArrowDown: () => this.#look(this.turn + 1),
        ArrowUp: () => this.#look(this.turn - 1),
        Enter: () => this.#select(),
        Escape: () => this.#cancel(),
      },
    );
    const help = el("span.hint", {}, "↓ next · Enter selects · Esc cancels");
    this.element = el("div.finder", { hidden: true }, this.input, this.count, help);
  }

  open() {
    this.#cancel();
    this.element.hidden = false;
    edit(this.input);
  }

  #select() {
    // Staying open keeps the event's key, which comes next, from changing some other mention.
    if (!this.span) throw new Refusal("No word of this note begins like that.");
    this.#close();
  }

  #cancel() {
    this.input.value = "";
    this.#look(0);
    this.#close();
  }

  #close() {
    this.element.parentNode.querySelector(".pane").focus();
  }

  #look(turn) {
    const spans = this.search(this.input.value);
    this.turn = turn;
    this.span = spans.at(turn % spans.length) ?? null;
    const place = this.span ? `${spans.indexOf(this.span) + 1} of ${spans.length}` : "not found";
    this.count.textContent = this.input.value && place;
    this.changed();
  }
}
