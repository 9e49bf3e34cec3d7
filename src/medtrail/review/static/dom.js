// Building elements. Strings only ever become text nodes, so a note cannot become markup.

export const byId = (id) => document.getElementById(id);

/** Make `tag.class.class`, with attributes or `onevent` listeners, and children. False and null are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(2)) if (child !== false && child != null) element.append(child);
  return element;
}

/** Show a screen. Its pane gets the focus, so that Space and Page Down scroll it. */
export function showScreen(pane, ...others) {
  fill(byId("screen"), pane, others);
  pane.tabIndex = -1;
  pane.focus();
}

export const capitalised = (text) => text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
export const words = (name) => name.replaceAll("_", " ");
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function say(message) {
  byId("message").textContent = capitalised(message);
  byId("message").hidden = !message;
}
