// One task: moving through its items, saving decisions and undoing them. The page only ever shows what is saved.

import { activate, button } from "./commands.js";
import { byId, capitalised, counted, el, showScreen } from "./dom.js";
import { NoteScreen } from "./note.js";
import { PatientScreen } from "./patient.js";
import { addressOf, post, Refusal } from "./server.js";

export class Session {
  /** `queue` is {task, reviewer, settling}, and `leave` goes back to the tasks. */
  constructor(queue, title, unit, leave) {
    Object.assign(this, { queue, title, unit, leave, item: null, reveal: false });
    this.storageKey = JSON.stringify([location.search, queue]); // the token: a restart may reorder the items
    this.history = JSON.parse(sessionStorage.getItem(this.storageKey) ?? "[]");
  }

  /** Show the item `at`, `before` or `after` a position, or the next one that is `open`. */
  async open(move, position = this.item?.position ?? 0) {
    const { item, progress } = await post("open", { ...this.queue, move, position, reveal: this.reveal });
    if (!item && move !== "open") throw new Refusal(`There is no ${this.unit} ${move} this one.`);
    this.item = item;
    this.#showProgress(progress);
    history.replaceState(null, "", `#${this.queue.settling ? "settle-" : ""}${this.queue.task}`);
    if (!item) return this.#showEnd();
    if (item.withheld) return this.#showGate();
    this.screen = this.unit === "note" ? new NoteScreen(this) : new PatientScreen(this);
    activate(() => this.screen.commands());
    this.screen.draw();
  }

  /** Save `{key: part or null}`, and `done` if it is given. */
  async decide(parts, done = null) {
    const { position, parts: old, done: wasDone } = this.item;
    await this.#save(
      Object.entries(parts).map(([key, after]) => ({ key, before: old[key] ?? null, after })),
      done,
    );
    const changes = Object.keys(parts).map((key) => ({
      key,
      before: this.item.parts[key] ?? null,
      after: old[key] ?? null,
    }));
    this.history.push({ position, changes, done: wasDone === this.item.done ? null : wasDone });
    this.#keepHistory();
  }

  async finish(parts = {}) {
    if (!this.item.done) await this.decide(parts, true);
    await this.open("open");
  }

  async undo() {
    const step = this.history.at(-1);
    if (!step) throw new Refusal("There is nothing to undo in this tab.");
    if (step.position !== this.item?.position) await this.open("at", step.position);
    try {
      await this.#save(step.changes, step.done);
    } catch (error) {
      if (error.answer) this.history.pop(); // another tab has overtaken this step
      throw error;
    }
    this.history.pop();
    this.#keepHistory();
    this.screen.focusOn(step.changes.find((change) => change.after)?.key);
  }

  /** The commands that every item has. */
  commands() {
    return [
      {
        key: "ArrowLeft",
        label: `Previous ${this.unit}`,
        run: () => this.open("before", this.item?.position ?? 2 ** 31),
      },
      { key: "ArrowRight", label: `Next ${this.unit}`, run: () => this.open("after"), disabled: !this.item },
      { key: "u", label: "Undo", run: () => this.undo() },
      { key: "Escape", label: "Tasks", run: this.leave },
    ];
  }

  /** The line above an item's text. */
  heading(...facts) {
    const state = el(`span.state.${this.item.done ? "done" : ""}`, {}, this.item.done ? "Finished" : "Not finished");
    return [el("b", {}, `#${this.item.position}`), facts.filter(Boolean).map((fact) => el("span", {}, fact)), state];
  }

  async #save(changes, done) {
    try {
      const reply = await post("decide", { ...this.queue, subject: this.item.subject, changes, done });
      Object.assign(this.item, reply.answer);
      this.#showProgress(reply.progress);
      byId("saved").textContent = `Saved ${new Date().toLocaleTimeString()}`;
    } catch (error) {
      Object.assign(this.item, error.answer);
      this.screen.draw();
      byId("saved").textContent = "";
      error.message = `Not saved. ${capitalised(error.message)}`;
      throw error;
    }
  }

  #keepHistory() {
    try {
      sessionStorage.setItem(this.storageKey, JSON.stringify(this.history.slice(-100)));
    } catch {
      sessionStorage.removeItem(this.storageKey); // too much to outlast a reload; undo still works until then
    }
  }

  #showProgress({ done, total }) {
    byId("task").textContent = this.title;
    byId("progress").textContent = `${done.toLocaleString("en")} of ${counted(total, this.unit)}`;
    Object.assign(byId("bar"), { max: total || 1, value: done, hidden: false });
  }

  #showEnd() {
    const report = el("a", { href: addressOf("report.html"), target: "_blank" }, "Open the validation report");
    const next =
      this.queue.task === "improve" ? "Give the project's folder to medtrail train, or export its labels." : report;
    this.#showNotice("Nothing is left to do here", next, []);
  }

  #showGate() {
    const text = `This note and those after it are in a validation sample. If you see the model's answer for one
      before you have validated it, your labels are no longer blind, and the report will say so.`;
    const reveal = () => {
      this.reveal = true;
      return this.open("at");
    };
    this.#showNotice("Kept for validation", text, [
      { key: "y", label: "Show them anyway", style: "primary", run: reveal },
    ]);
  }

  #showNotice(title, text, own) {
    const commands = [...own, ...this.commands().filter((command) => command.key !== "ArrowRight")];
    activate(() => commands);
    const buttons = el("div.row", {}, commands.map(button));
    showScreen(el("main.pane.plain", {}, el("section.card", {}, el("h1", {}, title), el("p", {}, text), buttons)));
  }
}
