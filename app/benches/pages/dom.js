import { next, nextTask } from "./measure.js";

const main = document.querySelector("main");
const cells = (n) => `<b>${n}</b> <a class="name">Row ${n}</a> <i>x</i>`;

/** Builds a list, lays it out, then finds and edits every row, as a framework would. */
export async function churn(fill = (row) => row) {
  main.replaceChildren();
  for (let n = 0; n < 1000; n++) {
    const row = main.appendChild(document.createElement("div"));
    row.className = "row";
    fill(row).innerHTML = cells(n);
  }
  main.getBoundingClientRect();
  await nextTask();
  for (const row of main.querySelectorAll(".row")) {
    const link = (row.shadowRoot ?? row).querySelector("a.name");
    if (link.matches("a:not(.old)")) link.firstChild.data += "!";
    link.closest(".row")?.classList.add("seen");
  }
  main.getBoundingClientRect();
  await nextTask();
}

const rows = Array.from({ length: 5000 }, (_, n) => `<div>${cells(n)}</div>`).join("");
const longPage = URL.createObjectURL(new Blob([rows], { type: "text/html" }));

export async function parse() {
  const frame = Object.assign(document.createElement("iframe"), { src: longPage });
  main.replaceChildren(frame);
  await next(frame, "load");
  frame.contentDocument.body.getBoundingClientRect();
}
