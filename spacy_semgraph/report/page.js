"use strict";
(() => {
  const PAGE = 50;
  const [filter, chosen, drawings, count, more, errors, top] = [
    "filter", "chosen", "drawings", "count", "more", "errors", "top-of-errors",
  ].map((id) => document.getElementById(id));
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const number = (value) => value.toLocaleString("en");
  const rows = Array.from(errors.children, (element) => ({
    element,
    confusions: element.dataset.confusions.split(" "),
    text: fold(Array.from(element.querySelectorAll("[data-search]"), (e) => e.textContent).join("\n")),
  }));
  let confusion = null;
  let limit = PAGE;

  function show() {
    const words = fold(filter.value).split(/\s+/);
    const matches = rows.filter((row) =>
      (confusion === null || row.confusions.includes(confusion)) &&
      words.every((word) => row.text.includes(word)));
    errors.replaceChildren(...matches.slice(0, limit).map((row) => row.element));
    for (const packed of errors.querySelectorAll("noscript")) {
      packed.parentElement.innerHTML = packed.textContent;
    }
    for (const button of document.querySelectorAll("[data-confusion]")) {
      button.setAttribute("aria-pressed", button.dataset.confusion === confusion);
    }
    chosen.hidden = confusion === null;
    count.textContent = `${number(matches.length)} of ${number(rows.length)}`;
    more.hidden = matches.length <= limit;
    more.textContent = `Show more (${number(matches.length - limit)} left)`;
  }

  function restart() {
    limit = PAGE;
    show();
    if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
  }

  filter.addEventListener("input", restart);
  drawings.addEventListener("change", () => errors.classList.toggle("plain", !drawings.checked));
  more.addEventListener("click", () => {
    limit *= 2;
    show();
  });
  chosen.addEventListener("click", () => {
    confusion = null;
    restart();
  });
  document.addEventListener("click", (event) => {
    event.target.closest("figure")?.classList.toggle("zoomed");
    const button = event.target.closest("[data-confusion]");
    if (!button) return;
    confusion = button.dataset.confusion === confusion ? null : button.dataset.confusion;
    chosen.textContent = (button.querySelector("span") ?? button).textContent;
    restart();
  });
  show();
  document.body.classList.add("ready");
})();
