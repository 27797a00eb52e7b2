// The report's language and its filter. The page is whole without this script.

if (/^zh/i.test(navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag)) ?? "")) {
  document.documentElement.lang = "zh-Hans";
  for (const words of document.querySelectorAll("[data-zh]")) words.textContent = words.dataset.zh;
  document.title = document.querySelector("h1").textContent;
}

const box = document.getElementById("filter");
const folded = (text) => text.normalize("NFKC").toLowerCase();
const items = [...document.querySelectorAll(".item")].map((item) => ({ item, text: folded(`${item.id} ${item.textContent} ${item.dataset.forms} `) }));

/** A space at the end asks for a whole name, so that level:1 does not find level:15. */
function filter(wanted) {
  box.value = wanted;
  for (const { item, text } of items) item.hidden = !text.includes(folded(wanted).trimStart());
  for (const section of document.querySelectorAll("section:not(.notice)")) {
    section.hidden = Boolean(wanted) && !section.querySelector(".item:not([hidden])");
  }
  document.getElementById("nothing").hidden = items.some(({ item }) => !item.hidden);
}

box?.addEventListener("input", () => filter(box.value));
addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link?.dataset.filter) filter(`${link.dataset.filter} `);
  else if (link && document.getElementById(decodeURIComponent(link.hash.slice(1))).closest("[hidden]")) filter("");
});
