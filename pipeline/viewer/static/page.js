// The page's elements. Names come from users' files, so they only ever go in as text.

export const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((found) => [found.id, found]));

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** `options` are pairs of a value and a text. A list without any is hidden. */
export function fill(select, options, chosen) {
  select.replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  select.parentElement.hidden = !options.length;
}
