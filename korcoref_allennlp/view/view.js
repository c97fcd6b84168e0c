// Pointing at or focusing a mention lights up its entity; an entity's button steps through its
// mentions. One set of listeners serves every document on the page, however many bring this script.
(() => {
  if (window.korcorefView) return;
  window.korcorefView = true;

  const entityAt = (node) => node?.closest?.(".kc [data-entity]") ?? null;
  const members = (element, selector = "") => [
    ...element.closest(".kc").querySelectorAll(`${selector}[data-entity="${element.dataset.entity}"]`),
  ];

  let lit = [];
  function light(element) {
    if (element && lit.includes(element)) return;
    for (const member of lit) member.classList.remove("kc-lit");
    lit = element ? members(element) : [];
    for (const member of lit) member.classList.add("kc-lit");
  }

  let current = null;
  function step(button) {
    const mentions = members(button, ".kc-mention[tabindex]");
    current?.classList.remove("kc-current");
    current = mentions[(mentions.indexOf(current) + 1) % mentions.length];
    current.classList.add("kc-current");
    current.scrollIntoView({ block: "center" });
  }

  document.addEventListener("pointerover", (event) =>
    light(entityAt(event.target) ?? entityAt(document.activeElement)),
  );
  document.addEventListener("focusin", (event) => light(entityAt(event.target)));
  document.addEventListener("focusout", () => light(null));
  document.addEventListener("click", (event) => {
    const element = entityAt(event.target);
    if (element?.matches("button")) step(element);
  });
})();
