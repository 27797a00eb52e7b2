// The page's language. The catalogue in pipeline/locale/ has the Chinese for each English text.

const wantsChinese = navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag))?.toLowerCase().startsWith("zh");
const chinese = new Map(wantsChinese ? Object.entries(await (await fetch("/chinese.json")).json()) : []);

/** Returns the text in the page's language, with each {name} filled in. */
export function t(text, values = {}) {
  return (chinese.get(text) ?? text).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

/** Returns one of the two forms in which the server gives a message. */
export const inOurLanguage = ({ en, zh }) => (wantsChinese ? zh : en);

export function translatePage() {
  document.documentElement.lang = wantsChinese ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("[data-t]")) element.textContent = t(element.textContent);
}
