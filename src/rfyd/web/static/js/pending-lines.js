// The lines that have left the composer and are not answered yet.

import { $, element } from "./dom.js";
import { withoutHashes } from "./picture-markdown.js";

const list = element("ul", { id: "pending", "aria-label": "Lines being sent", tabindex: "0", hidden: "" });
$("#composer").before(list);

export function showPending(lines) {
  list.hidden = !lines.length;
  list.replaceChildren(...lines.map(({ text }) => element("li", {}, element("span", {}, withoutHashes(text)), element("small", {}, "Sending…"))));
  list.scrollTop = list.scrollHeight;
}
