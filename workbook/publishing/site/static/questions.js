// Predictions and multiple choice, answered with a click. The browser remembers the predictions.
(() => {
  "use strict";
  const SKIPPED = "skipped";

  function button(content, onclick) {
    const made = Object.assign(document.createElement("button"), { type: "button", onclick });
    made.append(...content);
    return made;
  }

  function row(className, ...children) {
    const made = Object.assign(document.createElement("div"), { className });
    made.append(...children);
    return made;
  }

  // With storage switched off, an answer lasts as long as the page.
  function stored(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else if (value !== undefined) localStorage.setItem(key, value);
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  }

  // The outermost elements that lie wholly between two others.
  function between(start, end) {
    const found = [];
    const after = (a, b) => a.compareDocumentPosition(b) === Node.DOCUMENT_POSITION_FOLLOWING;
    const search = (parent) => {
      for (const child of parent.children) {
        if (after(start, child) && after(child, end)) found.push(child);
        else if (child.contains(start) || child.contains(end)) search(child);
      }
    };
    search(start.closest("article"));
    return found;
  }

  class Prediction {
    constructor(card) {
      const ends = document.querySelectorAll(`.wb-end[data-name="${card.dataset.name}"]`);
      const end = [...ends].find((e) => card.compareDocumentPosition(e) & Node.DOCUMENT_POSITION_FOLLOWING);
      this.card = card;
      this.covered = end ? between(card, end) : [];
      this.key = `workbook:${location.pathname}:${card.dataset.name}:${card.dataset.key}`;
      const [list, details] = [card.querySelector(":scope > ul"), card.querySelector("details")];
      this.options = [...list.querySelectorAll("li > p > span, li > span")].map((option, index) =>
        button([option], () => this.choice ?? this.choose(String(index))),
      );
      this.verdict = document.createElement("b");
      this.reply = details.querySelector("p");
      this.reply.prepend(this.verdict, " ");
      this.skip = button([], () => this.choose(this.choice === null ? SKIPPED : null));
      this.all = button([], () => uncoverAll(!uncovered));
      list.replaceWith(row("wb-options", ...this.options));
      details.replaceWith(Object.assign(row("", this.reply), { role: "status" }));
      card.append(row("wb-small", this.skip, this.all));
      this.choice = stored(this.key);
    }

    choose(choice) {
      stored(this.key, (this.choice = choice));
      this.linked = false;
      update();
    }

    show() {
      const [open, right] = [this.choice === null, this.choice === this.card.dataset.answer];
      this.options.forEach((option, index) => {
        option.setAttribute("aria-pressed", String(index) === this.choice);
        option.classList.toggle("wb-right", !open && String(index) === this.card.dataset.answer);
      });
      this.reply.hidden = open;
      this.reply.querySelector(".wb-answer").hidden = right;
      this.verdict.textContent = right ? "✔ Right." : this.choice === SKIPPED ? "" : "✘ Not so.";
      this.skip.textContent = open ? "Skip" : "Ask me again";
      this.all.textContent = uncovered ? "Cover the chapter again" : "Uncover the whole chapter";
      if (open && !uncovered && !this.linked) {
        for (const element of this.covered) element.classList.add("wb-covered");
      }
    }
  }

  function update() {
    for (const element of document.querySelectorAll(".wb-covered")) element.classList.remove("wb-covered");
    for (const prediction of predictions) prediction.show();
    dispatchEvent(new Event("wb-uncovered"));
  }

  function uncoverAll(wanted) {
    stored(`workbook:${location.pathname}`, (uncovered = wanted) ? "uncovered" : null);
    update();
  }

  // Whoever follows a link to a lab or a claim has come to see it.
  function followLink() {
    const target = document.getElementById(location.hash.slice(1));
    const hiding = predictions.filter(({ covered }) => covered.some((e) => e.contains(target)));
    for (const prediction of hiding) prediction.linked = true;
    update();
    if (hiding.length) target.scrollIntoView();
  }

  let uncovered = stored(`workbook:${location.pathname}`) !== null;
  const predictions = [...document.querySelectorAll(".wb-prediction")].map((c) => new Prediction(c));
  followLink();
  addEventListener("hashchange", followLink);

  for (const choices of document.querySelectorAll(".wb-choices")) {
    const status = Object.assign(row(""), { role: "status" });
    const options = [...choices.children].map(({ children: [word, reply] }) =>
      button([word.textContent], ({ currentTarget }) => {
        for (const option of options) option.setAttribute("aria-pressed", option === currentTarget);
        status.replaceChildren(reply);
      }),
    );
    choices.replaceWith(row("wb-options", ...options), status);
  }
})();
