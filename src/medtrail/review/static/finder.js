// Select words without the mouse, by typing their first letters.

import { enqueue } from "./commands.js";
import { el } from "./dom.js";

export class Finder {
  /** `search(typed)` gives spans, best first. `changed()` is called whenever `span` may be another. */
  constructor(search, changed) {
    this.span = null;
    this.search = search;
    this.changed = changed;
    this.count = el("span.hint");
    this.input = el("input", {
      "aria-label": "Select words by typing",
      placeholder: "First letters of the words",
      autocomplete: "off",
      spellcheck: "false",
      oninput: () => this.#look((this.turn = 0)),
      onkeydown: (event) => this.#key(event),
      onblur: () => (this.element.hidden = true),
    });
    const help = el("span.hint", {}, "↓ next · Enter selects · Esc cancels");
    this.element = el("div.finder", { hidden: true }, this.input, this.count, help);
  }

  open() {
    this.turn = 0;
    this.input.value = this.count.textContent = "";
    this.element.hidden = false;
    this.input.focus();
  }

  #key(event) {
    const step = { ArrowDown: 1, Tab: 1, ArrowUp: -1 }[event.key];
    if (step) this.#look((this.turn += step));
    else if (event.key === "Escape") this.#look(0, "");
    else if (event.key !== "Enter") return;
    if (!step) this.input.blur();
    event.preventDefault();
  }

  #look(turn, typed = this.input.value) {
    enqueue(() => {
      const spans = this.search(typed);
      this.span = spans.at(turn % spans.length) ?? null;
      this.count.textContent = this.span ? `${spans.indexOf(this.span) + 1} of ${spans.length}` : "not found";
      this.changed();
    });
  }
}
