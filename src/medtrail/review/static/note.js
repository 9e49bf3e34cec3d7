// The screen for one note: its text with the mentions marked, and the keys that change them.

import { enqueue } from "./commands.js";
import { el, fill, showScreen, words } from "./dom.js";
import { Finder } from "./finder.js";
import { notePanel } from "./note_panel.js";
import { EVENTS, isEnding, reasonCommands } from "./scheme.js";
import { Refusal, settings } from "./server.js";
import { bringIntoView, NoteText, overlaps } from "./text.js";

const SCROLL_STEP = 120;
const NO_WORDS = { reason_start: null, reason_end: null };
const wordsAt = (span) => span && { reason_start: span.start, reason_end: span.end };
const keyOf = (mark) => `${mark.start}:${mark.end}`;
const keyed = (marks) => Object.fromEntries(marks.map((mark) => [keyOf(mark), mark]));
const inOrder = (parts) => Object.values(parts).sort((a, b) => a.start - b.start);

export class NoteScreen {
  constructor(session) {
    this.session = session;
    this.item = session.item;
    this.text = new NoteText(this.item.text);
    this.finder = new Finder(
      (typed) => this.#search(typed),
      () => this.draw(),
    );
    this.focus = this.#nextOpen(); // a mention's key, or null for the note as a whole
    [this.heading, this.panel] = [el("div.heading"), el("aside")];
    const select = () => setTimeout(enqueue, 0, () => this.#takeSelection()); // once a click has had its effect on it
    this.pane = el("main.pane", { onmouseup: select }, el("section.card", {}, this.heading, this.text.element));
    showScreen(this.pane, this.panel, this.finder.element);
  }

  get marks() {
    return inOrder(this.item.parts);
  }

  get mark() {
    return this.item.parts[this.focus];
  }

  /** The words that are selected, by mouse or by typing. */
  get selected() {
    return this.text.selection() ?? this.finder.span;
  }

  /** What each reviewer made of the words in focus, when settling. */
  get opinions() {
    const within = (parts) => inOrder(parts).filter((other) => overlaps(other, this.mark));
    return this.mark ? this.item.others.map(({ reviewer, parts }) => ({ reviewer, marks: within(parts) })) : [];
  }

  focusOn(key) {
    this.focus = key ?? null;
    this.finder.span = null;
    getSelection().removeAllRanges();
    this.draw();
  }

  commands() {
    const { mark, selected } = this;
    const events = Object.entries(EVENTS).map(([event, [key, hint]]) => {
      const [style, on] = [settings.statuses[event], !selected && mark?.event === event];
      return {
        group: "events",
        key,
        label: words(event),
        hint,
        style,
        on,
        disabled: !mark && !selected,
        run: () => this.#setEvent(event),
      };
    });
    const choices = mark && !mark.event ? this.opinions : [];
    return [
      { group: "main", key: "Enter", label: this.#enterLabel(), style: "primary", run: () => this.#enter() },
      {
        group: "main",
        key: "Shift+Enter",
        label: this.#nextOpen() ? "Accept all" : "Finish",
        hint: "accept every mention, and finish the note",
        run: () => this.#acceptAll(),
      },
      ...choices.map(({ marks }, index) => ({ key: String(index + 1), run: () => this.#adopt(marks) })),
      ...events,
      ...reasonCommands(mark, (reason) => this.#setReason(reason)),
      { group: "edit", key: "/", label: "Select by typing", run: () => this.#find() },
      {
        group: "edit",
        key: "w",
        label: "Reason's words",
        hint: "the selected words, or none",
        disabled: !mark?.reason,
        run: () => this.#setWords(),
      },
      {
        group: "edit",
        key: "k",
        label: "Change kind",
        hint: settings.kinds.join(", "),
        disabled: !mark?.event,
        run: () => this.#nextKind(),
      },
      { group: "edit", key: "x", label: "Remove mention", disabled: !mark, run: () => this.#remove() },
      { group: "edit", key: "ArrowUp", label: "Previous mention", run: () => this.#step(-1) },
      { group: "edit", key: "ArrowDown", label: "Next mention", run: () => this.#step(1) },
      ...(selected ? [{ key: "Escape", run: () => this.focusOn(this.focus) }] : []),
      ...this.session.commands().map((command) => ({ group: "edit", ...command })),
    ];
  }

  draw() {
    const spans = this.marks.map((mark) => ({
      ...mark,
      style: `name.${settings.statuses[mark.event] ?? "open"}.${mark.checked ? "checked" : ""}.${mark === this.mark ? "focus" : ""}`,
      tag: words(mark.event) || "?",
      onclick: () => enqueue(() => this.text.selection() || this.focusOn(keyOf(mark))),
    }));
    if (this.mark?.reason_end)
      spans.push({ start: this.mark.reason_start, end: this.mark.reason_end, style: "reason" });
    if (this.finder.span) spans.push({ ...this.finder.span, style: "found" });
    this.text.draw(spans);
    const { note_id, patient_id, date } = this.item;
    fill(this.heading, this.session.heading(`Note ${note_id}`, patient_id && `Patient ${patient_id}`, date));
    fill(this.panel, notePanel(this));
    bringIntoView(this.text.element.querySelector(this.finder.span ? ".found" : ".focus"));
  }

  /** The text is not drawn again here, which would undo the selection. */
  #takeSelection() {
    if (this.session.screen === this) fill(this.panel, notePanel(this));
  }

  /** Words that are not marked yet come first, and of those the ones after the mention in focus. */
  #search(typed) {
    const { marks } = this;
    const from = this.mark?.start ?? 0;
    const distance = (span) => (this.mark?.reason ? Math.abs(span.start - from) : Number(span.start < from));
    const ranked = this.text
      .find(typed)
      .map((span) => ({ ...span, taken: marks.some((mark) => overlaps(mark, span)) }));
    return ranked
      .sort((a, b) => a.taken - b.taken || distance(a) - distance(b))
      .map(({ start, end }) => ({ start, end }));
  }

  #nextOpen(after = -1) {
    const open = this.marks.filter((mark) => !mark.checked);
    const next = open.find((mark) => mark.start > after) ?? open[0];
    return next ? keyOf(next) : null;
  }

  #enterLabel() {
    if (this.mark && !this.mark.event) return "Choose its event first";
    if (this.mark) return this.mark.checked ? "Go on" : "Accept";
    if (this.#nextOpen()) return "Next open mention";
    if (this.item.done) return "Next open note";
    return this.marks.length ? "Finish note" : "Finish: no drug is named";
  }

  async #enter() {
    const { mark } = this;
    if (this.selected) throw new Refusal("Press an event's key to add the selected words, or Esc to let them go.");
    if (!mark && !this.#nextOpen()) return this.session.finish();
    if (mark && !mark.event) throw new Refusal("Choose this mention's event, or remove it.");
    if (mark && !mark.checked) await this.session.decide(keyed([{ ...mark, checked: true }]));
    this.focusOn(this.#nextOpen(mark?.start));
  }

  async #acceptAll() {
    const open = this.marks.filter((mark) => !mark.checked);
    const blank = open.find((mark) => !mark.event);
    if (!blank) return this.session.finish(keyed(open.map((mark) => ({ ...mark, checked: true }))));
    this.focusOn(keyOf(blank));
    throw new Refusal("Choose this mention's event, or remove it.");
  }

  /** Selected words become a mention, in place of any that they overlap, which is also how a span is mended. */
  async #setEvent(event) {
    const span = this.selected ?? this.mark;
    const replaced = this.marks.filter((mark) => overlaps(mark, span));
    const old = replaced[0] ?? {};
    const reason = isEnding(event) ? {} : { reason: "", ...NO_WORDS };
    const mark = { ...old, start: span.start, end: span.end, event, ...reason, checked: true };
    await this.session.decide({ ...Object.fromEntries(replaced.map((one) => [keyOf(one), null])), ...keyed([mark]) });
    this.focusOn(keyOf(mark));
  }

  async #change(fields) {
    await this.session.decide(keyed([{ ...this.mark, ...fields, checked: true }]));
    this.focusOn(this.focus);
  }

  #setReason(reason) {
    return this.#change({ reason, ...(reason === "unknown" ? NO_WORDS : wordsAt(this.selected)) });
  }

  #setWords() {
    if (!this.selected && !this.mark.reason_end) throw new Refusal("Select the reason's words first.");
    return this.#change(wordsAt(this.selected) ?? NO_WORDS);
  }

  #find() {
    getSelection().removeAllRanges();
    this.finder.open();
  }

  #nextKind() {
    return this.#change({ kind: settings.kinds[(settings.kinds.indexOf(this.mark.kind) + 1) % settings.kinds.length] });
  }

  #remove() {
    return this.#adopt([]);
  }

  /** Put some mentions, or none, in place of the one in focus. */
  async #adopt(marks) {
    const { start } = this.mark;
    await this.session.decide({ [this.focus]: null, ...keyed(marks) });
    this.focusOn(this.#nextOpen(start));
  }

  #step(by) {
    if (!this.marks.length) return this.pane.scrollBy(0, by * SCROLL_STEP);
    const keys = [...this.marks.map(keyOf), null];
    this.focusOn(keys.at((keys.indexOf(this.mark ? this.focus : null) + by) % keys.length));
  }
}
