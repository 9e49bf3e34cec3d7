// A note's text on the page. Offsets count code points, as the server's do; JavaScript's own count UTF-16 units.

import { el, fill } from "./dom.js";

const WORD = /[\p{L}\p{N}\p{M}]/u;
const isWord = (character) => character !== undefined && WORD.test(character);
const lengthOf = (string) => Array.from(string).length;

export class NoteText {
  constructor(text) {
    // A lone \r would show as nothing, and \n is as long. Text nodes keep \r\n as it is, unlike parsed HTML.
    this.text = text.replace(/\r(?!\n)/g, "\n");
    this.characters = Array.from(this.text);
    this.element = el("div.text", { translate: "no", "data-empty": !text.trim() });
  }

  quote({ start, end }) {
    return this.characters.slice(start, end).join("");
  }

  /** Draw the text with spans {start, end, style, tag, onclick}, which may overlap. A tag follows its span. */
  draw(spans) {
    const edges = [...new Set([0, this.characters.length, ...spans.flatMap((span) => [span.start, span.end])])];
    edges.sort((a, b) => a - b);
    const unopened = spans.toSorted((a, b) => b.start - a.start);
    let open = [];
    const pieces = edges.slice(1).map((end, index) => {
      const start = edges[index];
      open = open.filter((span) => span.end > start);
      while (unopened.at(-1)?.start === start) open.push(unopened.pop());
      const piece = this.quote({ start, end });
      if (!open.length) return piece;
      const tag = open.find((span) => span.tag && span.end === end)?.tag;
      const onclick = open.find((span) => span.onclick)?.onclick;
      return el(`mark.${open.map((span) => span.style).join(".")}`, { "data-tag": tag, onclick }, piece);
    });
    fill(this.element, pieces);
  }

  /** Return the span that the mouse has selected, without the space around it, or null. */
  selection() {
    const selected = getSelection();
    if (selected.isCollapsed || !selected.getRangeAt(0).intersectsNode(this.element)) return null;
    const range = selected.getRangeAt(0);
    let start = this.#offset(range.startContainer, range.startOffset) ?? 0;
    let end = this.#offset(range.endContainer, range.endOffset) ?? this.characters.length;
    while (start < end && !this.characters[start].trim()) start++;
    while (start < end && !this.characters[end - 1].trim()) end--;
    return start < end ? { start, end } : null;
  }

  /** Return the spans that begin like `typed`, each carried on to the end of its word. */
  find(typed) {
    if (!typed.trim()) return [];
    const pattern = typed
      .trim()
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/\s+/g, "\\s+");
    const spans = [];
    let units = 0;
    let start = 0;
    for (const match of this.text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}`, "giu"))) {
      start += lengthOf(this.text.slice(units, match.index));
      units = match.index;
      let end = start + lengthOf(match[0]);
      while (!typed.endsWith(" ") && isWord(this.characters[end - 1]) && isWord(this.characters[end])) end++;
      spans.push({ start, end });
    }
    return spans;
  }

  #offset(node, offset) {
    if (!this.element.contains(node)) return null;
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return lengthOf(before.toString());
  }
}

export const overlaps = (one, other) => one.start < other.end && other.start < one.end;

/** Scroll an element to the middle of its pane, unless it is well inside already. */
export function bringIntoView(element) {
  if (!element) return;
  const [box, pane] = [element, element.closest(".pane")].map((one) => one.getBoundingClientRect());
  if (box.top < pane.top + 60 || box.bottom > pane.bottom - 60) element.scrollIntoView({ block: "center" });
}
