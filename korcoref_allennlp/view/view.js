// Pointing at or focusing a mention lights up its entity, and a click pins it. An entity's button
// steps through its mentions. One set of listeners serves every document on the page.
(() => {
  if (window.korcorefView) return;
  window.korcorefView = true;

  const entityAt = (node) => node?.closest?.(".kc [data-entity]") ?? null;
  const members = (element, selector = "") => [
    ...element.closest(".kc").querySelectorAll(`${selector}[data-entity="${element.dataset.entity}"]`),
  ];

  let lit = [];
  let pinned = null;
  function light(element) {
    element = pinned ?? element;
    if (element && lit.includes(element)) return;
    for (const member of lit) member.classList.remove("kc-lit");
    lit = element ? members(element) : [];
    for (const member of lit) member.classList.add("kc-lit");
  }

  function pin(element) {
    pinned = element;
    light(null);
  }

  let current = null;
  function step(button) {
    const mentions = members(button, ".kc-mention[tabindex]");
    current?.classList.remove("kc-current");
    current = mentions[(mentions.indexOf(current) + 1) % mentions.length];
    current.classList.add("kc-current");
    current.scrollIntoView({ block: "center" });
  }

  function choose(element) {
    const isButton = element?.matches("button");
    pin(element === pinned && !isButton ? null : element);
    if (isButton) step(element);
  }

  function threshold(slider) {
    const part = slider.closest(".kc-rewritten");
    for (const edit of part.querySelectorAll(".kc-edit[data-score]")) {
      edit.classList.toggle("kc-withheld", Number(edit.dataset.score) < slider.valueAsNumber);
    }
    part.querySelector("output").textContent = slider.valueAsNumber.toFixed(2);
    part.querySelector(".kc-count").textContent = part.querySelectorAll(".kc-edit:not(.kc-withheld)").length;
  }

  // A page is written as its documents arrive, so its index is made here.
  function index() {
    const headings = [...document.querySelectorAll(".kc-page .kc h2")];
    if (headings.length < 2) return;
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const list = make("ol");
    headings.forEach((heading, number) => {
      heading.closest(".kc").id = `document-${number + 1}`;
      const link = make("a", { href: `#document-${number + 1}`, textContent: heading.textContent });
      list.appendChild(make("li")).append(link);
    });
    const box = make("details", { className: "kc kc-index", open: true });
    box.append(make("summary", { textContent: `${headings.length} documents` }), list);
    headings[0].closest(".kc").before(box);
  }

  document.addEventListener("DOMContentLoaded", index);
  document.addEventListener("pointerover", (event) =>
    light(entityAt(event.target) ?? entityAt(document.activeElement)),
  );
  document.addEventListener("focusin", (event) => light(entityAt(event.target)));
  document.addEventListener("focusout", () => light(null));
  document.addEventListener("click", (event) => choose(entityAt(event.target)));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") pin(null);
    if (event.key === "Enter" && event.target.matches(".kc-mention")) choose(entityAt(event.target));
  });
  document.addEventListener("input", (event) => {
    if (event.target.matches(".kc-rewritten input")) threshold(event.target);
  });
})();
