// Keys and buttons. A command is {key, label, run, ...}, and has both a key and a button.

import { el, say } from "./dom.js";
import { Refusal } from "./server.js";

const SYNONYMS = { Delete: "x", Backspace: "x", f: "/" };
const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const CAPS = { ...ARROWS, Enter: "Enter", "Shift+Enter": "⇧ Enter", Escape: "Esc" };

const fieldKeys = new WeakMap();
let commands = () => [];
let pending = Promise.resolve();
let waiting = 0;
let failures = 0;

/** Give the keys to the commands that a function returns. */
export function activate(currentCommands) {
  commands = currentCommands;
}

/** Run actions one after another, so that quick typing acts on saved state. What waits behind a failure is dropped. */
export function enqueue(action) {
  const failuresBefore = failures;
  document.body.ariaBusy = String(++waiting > 0);
  pending = pending.then(async () => {
    try {
      if (failures === failuresBefore) await action();
    } catch (error) {
      failures++;
      if (error instanceof Refusal) say(error.message);
      else reportError(error);
    } finally {
      document.body.ariaBusy = String(--waiting > 0);
    }
  });
}

export function button({ key, label, hint, style = "", on = false, disabled = false }) {
  const attributes = {
    disabled,
    title: hint,
    "aria-pressed": on && "true",
    "aria-keyshortcuts": key,
    onmousedown: (event) => event.preventDefault(), // keeps the selection, and leaves Enter to the note
    onclick: () => {
      focusedField()?.blur(); // saves what was typed there
      enqueue(() => run(key));
    },
  };
  return el(`button.${style}`, attributes, el("kbd", {}, CAPS[key] ?? key), el("span", {}, label));
}

/** Make a text field. `keys` holds what Enter, Escape and the like do in it. */
export function field(attributes, keys) {
  const input = el("input", { autocomplete: "off", spellcheck: "false", ...attributes });
  fieldKeys.set(input, keys);
  return input;
}

export function edit(input) {
  input.focus();
  input.select();
}

const focusedField = () => (fieldKeys.has(document.activeElement) ? document.activeElement : null);

function run(key) {
  say("");
  return commands()
    .find((command) => command.key === key && !command.disabled)
    ?.run();
}

function keyOf({ key, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return key === "z" ? "u" : "";
  if (shiftKey && key in CAPS) return `Shift+${key}`;
  const plain = key.length === 1 ? key.toLowerCase() : key;
  return SYNONYMS[plain] ?? plain;
}

/** Act on a key when its turn has come. An earlier key may by then have opened a field, which gets it. */
function take(event) {
  const input = focusedField();
  if (!input) return run(keyOf(event));
  say("");
  if (event.key.length > 1) return fieldKeys.get(input)[event.key]?.();
  input.setRangeText(event.key, input.selectionStart, input.selectionEnd, "end");
  input.dispatchEvent(new Event("input"));
}

function isOurs(event) {
  if (event.altKey || event.isComposing) return false;
  const isPlain = (event.key.length === 1 || event.key in CAPS) && !event.ctrlKey && !event.metaKey;
  if (waiting && isPlain) return true; // typed ahead, so where it belongs is not known yet
  if (focusedField()) return event.key in fieldKeys.get(focusedField());
  if (event.key === "Enter" && event.target.closest("button, a")) return false;
  return keyOf(event) in CAPS || /^[a-z0-9/]$/.test(keyOf(event));
}

document.addEventListener("keydown", (event) => {
  if (!isOurs(event)) return;
  event.preventDefault();
  // A key that is held down must not accept what nobody has read.
  if (!event.repeat || (event.key in ARROWS && !waiting)) enqueue(() => take(event));
});
