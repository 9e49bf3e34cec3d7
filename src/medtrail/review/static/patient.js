// The screen for one patient: all of their notes, and the episodes that the reviewer reads from them.

import { button, edit, enqueue, field } from "./commands.js";
import { counted, el, fill, showScreen, words } from "./dom.js";
import { reasonCommands } from "./scheme.js";
import { bringIntoView, NoteText } from "./text.js";

const STATUSES = {
  ongoing: ["o", "ongoing", "continuing"],
  held: ["h", "held", "held"],
  discontinued: ["s", "stopped", "discontinued"],
};

export class PatientScreen {
  constructor(session) {
    this.session = session;
    this.item = session.item;
    this.notes = this.item.notes.map((note) => ({ ...note, view: new NoteText(note.text) }));
    // The arrows stop at each of the drug's names, and at each note that has none.
    this.stops = this.notes.flatMap((note) =>
      note.names.length ? note.names.map((name) => ({ note, name })) : [{ note }],
    );
    this.stop = this.stops.find((stop) => stop.name) ?? this.stops[0];
    this.focus = Object.keys(this.item.parts).at(-1);
    [this.heading, this.top, this.middle, this.bottom] = [el("div.heading"), el("div"), el("div"), el("div")];
    this.date = field(
      { "aria-label": "End date", placeholder: "YYYY-MM-DD", onchange: () => enqueue(() => this.#saveDate()) },
      { Enter: () => this.#saveDate(), Escape: () => this.#leaveDate() },
    );
    for (const note of this.notes) {
      const heading = el("div.heading", {}, el("b", {}, note.date), el("span", {}, `Note ${note.note_id}`));
      const onclick = () =>
        enqueue(() => this.stop.note === note || this.#moveTo(this.stops.find((stop) => stop.note === note)));
      note.card = el("section.card", { onclick }, heading, note.view.element);
      this.#drawNote(note);
    }
    this.pane = el(
      "main.pane",
      {},
      this.heading,
      this.notes.map((note) => note.card),
    );
    showScreen(this.pane, el("aside", {}, this.top, el("div.date", {}, this.date, this.middle), this.bottom));
    bringIntoView(this.pane.querySelector(".focus"));
  }

  get episode() {
    return this.item.parts[this.focus];
  }

  focusOn(key) {
    this.focus = key ?? Object.keys(this.item.parts).at(-1);
    this.draw();
  }

  commands() {
    const { episode } = this;
    const keys = Object.keys(this.item.parts);
    const statuses = Object.entries(STATUSES).map(([status, [key, label, style]]) => {
      return {
        group: "statuses",
        key,
        label,
        style,
        on: episode?.status === status,
        run: () => this.#change({ status }),
      };
    });
    const next = (list, one) => list[(list.indexOf(one) + 1) % list.length];
    const finish = this.item.done ? "Next open patient" : keys.length ? "Finish patient" : "Finish: never used";
    return [
      { group: "main", key: "Enter", label: finish, style: "primary", run: () => this.session.finish() },
      ...(keys.length ? [] : this.item.others).map(({ parts }, index) => ({
        key: String(index + 1),
        run: () => this.#adopt(parts),
      })),
      ...statuses,
      ...reasonCommands(episode, (reason) => this.#change({ reason })),
      { group: "date", key: "d", label: "Type", disabled: !episode?.reason, run: () => edit(this.date) },
      {
        group: "date",
        key: "t",
        label: `Note's: ${this.stop.note.date}`,
        disabled: !episode?.reason,
        run: () => this.#change({ end_date: this.stop.note.date }),
      },
      {
        group: "edit",
        key: "a",
        label: "Another episode",
        disabled: !episode,
        run: () => this.#change({ status: "ongoing" }, null),
      },
      {
        group: "edit",
        key: "e",
        label: "Next episode",
        disabled: keys.length < 2,
        run: () => this.focusOn(next(keys, this.focus)),
      },
      {
        group: "edit",
        key: "k",
        label: "Change drug",
        disabled: !episode,
        run: () => this.#change({ drug: next(this.item.drugs, episode.drug) }),
      },
      {
        group: "edit",
        key: "x",
        label: "Remove episode",
        disabled: !episode,
        run: () => this.#adopt({ [this.focus]: null }),
      },
      {
        group: "edit",
        key: "ArrowUp",
        label: "Earlier",
        run: () => this.#moveTo(this.stops[this.stops.indexOf(this.stop) - 1]),
      },
      {
        group: "edit",
        key: "ArrowDown",
        label: "Later",
        run: () => this.#moveTo(this.stops[this.stops.indexOf(this.stop) + 1]),
      },
      ...this.session.commands().map((command) => ({ group: "edit", ...command })),
    ];
  }

  draw() {
    const commands = this.commands();
    const buttons = (name) => commands.filter((command) => command.group === name).map(button);
    fill(this.heading, this.session.heading(`Patient ${this.item.patient_id}`, counted(this.notes.length, "note")));
    fill(
      this.top,
      el("section.subject", { "aria-live": "polite" }, this.#episodes()),
      el("div.row", {}, buttons("main")),
      el("h2", {}, "The episode is"),
      el("div.grid.three", {}, buttons("statuses")),
      el("h2", {}, "Reason"),
      el("div.grid.three.reasons", {}, buttons("reasons")),
      el("h2", {}, "End date"),
    );
    fill(this.middle, buttons("date"));
    fill(this.bottom, el("div.grid.quiet", {}, buttons("edit")));
    this.date.disabled = !this.episode?.reason;
    if (document.activeElement !== this.date) this.date.value = this.episode?.end_date ?? "";
  }

  #episodes() {
    const own = Object.entries(this.item.parts).map(([key, episode]) => {
      const attributes = {
        "aria-current": key === this.focus && "true",
        onclick: () => enqueue(() => this.focusOn(key)),
      };
      return el("p.episode", attributes, describe(episode));
    });
    const opinions = this.item.others.map(({ reviewer, parts }, index) => {
      const said = Object.values(parts).map((episode) => el("span.said", {}, describe(episode)));
      const label = [el("b", {}, reviewer), said.length ? said : el("span.said", {}, "never used")];
      return own.length ? el("p.opinion", {}, label) : button({ key: String(index + 1), label, style: "opinion" });
    });
    const help = el("p", {}, "Read the notes, and record each unbroken period of use: press O, H or S.");
    return [
      el("h1", {}, own.length ? counted(own.length, "episode") : "No episode yet"),
      own,
      opinions,
      !own.length && !opinions.length && help,
    ];
  }

  #drawNote(note) {
    const spans = this.stops
      .filter((stop) => stop.note === note && stop.name)
      .map((stop) => ({
        ...stop.name,
        style: `name.open.${stop === this.stop ? "focus" : ""}`,
        onclick: () => enqueue(() => this.#moveTo(stop)),
      }));
    note.view.draw(spans);
    note.card.classList.toggle("current", note === this.stop.note);
  }

  #moveTo(stop = this.stop) {
    const { note } = this.stop;
    this.stop = stop;
    for (const one of new Set([note, stop.note])) this.#drawNote(one);
    bringIntoView(stop.note.card.querySelector(".focus") ?? stop.note.card.firstChild);
    this.draw();
  }

  /** Change the episode in focus, or begin one, of the drug whose name is in focus. */
  async #change(fields, episode = this.episode) {
    const key = episode ? this.focus : String(Math.max(0, ...Object.keys(this.item.parts)) + 1);
    const named = this.stop.name ?? this.stops.find((stop) => stop.name)?.name;
    await this.session.decide({ [key]: { drug: named?.drug ?? this.item.drugs[0], ...episode, ...fields } });
    this.focusOn(key);
  }

  async #adopt(parts) {
    if (!Object.keys(parts).length) return this.session.finish();
    await this.session.decide(parts);
    this.focusOn();
  }

  async #saveDate() {
    const typed = this.date.value.trim();
    if (this.episode?.reason && typed !== this.episode.end_date) await this.#change({ end_date: typed });
    this.#leaveDate();
  }

  #leaveDate() {
    this.date.value = this.episode?.end_date ?? "";
    this.pane.focus();
  }
}

function describe({ drug, status, reason, end_date }) {
  const [, label, style] = STATUSES[status];
  return [
    `${drug} `,
    el(`span.chip.${style}`, {}, label),
    reason ? ` ${words(reason)}, ${end_date || "date unknown"}` : null,
  ];
}
