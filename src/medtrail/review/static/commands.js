// Keys and buttons. A command is {key, label, run, ...}; each has both a key and a button.

import { el, say } from "./dom.js";
import { Refusal } from "./server.js";

const SYNONYMS = { Delete: "x", Backspace: "x", f: "/" };
const CAPS = { Enter: "Enter", "Shift+Enter": "⇧ Enter", Escape: "Esc", ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

let screen = null;
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;

/** Make a screen the one that gets the keys. It has `commands()`, and may have `grab(key)`. */
export function activate(next) {
  screen = next;
}

/** Run actions one after another, so that quick typing acts on saved state. What was typed after a failure is dropped. */
export function enqueue(action) {
  const failuresBefore = failures;
  document.body.ariaBusy = String(++waiting > 0);
  pending = pending.then(async () => {
    try {
      if (failures !== failuresBefore) return;
      say("");
      await action();
    } catch (error) {
      failures++;
      if (error instanceof Refusal) say(error.message);
      else reportError(error);
    } finally {
      document.body.ariaBusy = String(--waiting > 0);
    }
  });
}

export function press(key) {
  if (screen?.grab?.(key)) return;
  enqueue(() => screen.commands().find((command) => command.key === key && !command.disabled)?.run());
}

export function button({ key, label, hint, style = "", on = false, disabled = false }) {
  const attributes = {
    disabled,
    title: hint,
    "aria-pressed": on && "true",
    "aria-keyshortcuts": key,
    onmousedown: (event) => event.preventDefault(), // keeps the selection, and leaves Enter to the note
    onclick: () => press(key),
  };
  return el(`button.${style}`, attributes, el("kbd", {}, CAPS[key] ?? key), el("span", {}, label));
}

function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "u" : null;
  if (event.altKey) return null;
  if (event.key === "Enter") return event.shiftKey ? "Shift+Enter" : "Enter";
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return SYNONYMS[key] ?? key;
}

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (!key || event.target.closest("input, select")) return;
  if (key === "Enter" && event.target.closest("button, a")) return;
  const isArrow = key.startsWith("Arrow");
  if (isArrow ? event.shiftKey : !(key in CAPS || /^[a-z0-9/]$/.test(key))) return;
  event.preventDefault();
  if (isArrow || !event.repeat) press(key); // a key that is held down must not accept what nobody has read
});
