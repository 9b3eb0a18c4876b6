// Selecting lines, cells or a branch in the source of an import, by mouse, touch or keyboard.
// A selection is kept by line and column, and not by node, so that it outlasts a redraw or a move to other lines.

import { $, $$, on } from "./dom.js";

const GRID = ".source-lines [role=grid]";
const CELLS = `${GRID} :is(th, tbody td)`;
const ROW_KEYS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const COLUMN_KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const selections = new WeakMap(); // for each form: the sheet, both ends, and whether a second tap is awaited
let byMouse = false;
let dragging = false;

/** A column's letter has no lines, and a line's number has no column. */
function endAt(cell) {
  const { id, dataset, cells } = cell.parentElement;
  const number = (text) => (text === undefined ? null : Number(text));
  const column = number(cell.dataset.column);
  const letters = column === null ? "" : $(`thead [data-column="${column}"]`, cell.closest("table")).textContent;
  return { row: id, at: [...cells].indexOf(cell), first: number(dataset.first), last: number(dataset.last), path: dataset.path, column, letters };
}

/** `lines` or `columns` is null where all of them are meant. */
function areaOf({ from, to }) {
  const [left, right] = [from, to].sort((one, other) => one.column - other.column);
  const hasLines = from.first !== null && to.first !== null;
  const hasColumns = from.column !== null && to.column !== null;
  const lines = hasLines || !hasColumns ? [Math.min(from.first ?? 1, to.first ?? 1), Math.max(from.last, to.last)] : null;
  return { lines, columns: hasColumns ? [left.column, right.column] : null, letters: hasColumns ? [left.letters, right.letters] : ["", ""] };
}

/** The selection as the `point` option takes it: 3-9, Loot!B2:D9, A or /tides. Blank if there is none. */
export function selectedPlace(form) {
  const selection = selections.get(form);
  if (!selection) return "";
  const { sheet, from, to } = selection;
  // A step is one line, and is trimmed, so some paths can be given only by their lines.
  if (from.row === to.row && from.path && !/\n|\s$/.test(from.path)) return from.path;
  const { lines, columns, letters } = areaOf(selection);
  const ends = new Set([0, 1].map((end) => letters[end] + (lines?.[end] ?? "")));
  return (sheet && `${sheet}!`) + [...ends].join(columns ? ":" : "-");
}

const cellOf = (grid, { row, at }) => [...grid.rows].find(({ id }) => id === row)?.cells[at];

/** Call it whenever the source has been drawn. */
export function showSelection(form) {
  const grid = $(GRID, form);
  if (!grid) return;
  if (selections.get(form)?.sheet !== grid.dataset.sheet) selections.delete(form);
  const selection = selections.get(form);
  const { lines, columns } = selection ? areaOf(selection) : {};
  const within = (range, low, high) => !range || (Number(low) >= range[0] && Number(high) <= range[1]);
  for (const cell of $$(CELLS, form)) {
    const [{ first, last }, { column }] = [cell.parentElement.dataset, cell.dataset];
    const isAcross = column === undefined && cell.matches("td");
    if (selection && within(lines, first, last) && (isAcross || within(columns, column, column))) cell.setAttribute("aria-selected", "true");
    else cell.removeAttribute("aria-selected");
  }
  $("#source-cursor", grid)?.removeAttribute("id");
  const cursor = selection && cellOf(grid, selection.to);
  if (cursor) grid.setAttribute("aria-activedescendant", (cursor.id = "source-cursor"));
  else grid.removeAttribute("aria-activedescendant");
  // The buttons may cover lines, so they wait for the end of a drag.
  if (!dragging) $(".pointing", form).hidden = !selection;
  $("[data-selected]", form).textContent = selection ? `Selected: ${selectedPlace(form)}` : "";
}

/** The buttons go with the selection, so the focus returns to the source. */
export function unselect(form) {
  if ($(".pointing", form)?.contains(document.activeElement)) $(GRID, form).focus({ preventScroll: true });
  selections.delete(form);
  showSelection(form);
}

function select(cell, { extend, awaitsTap = false }) {
  const [form, to] = [cell.closest("form"), endAt(cell)];
  const from = (extend && selections.get(form)?.from) || to;
  selections.set(form, { sheet: cell.closest("table").dataset.sheet, from, to, awaitsTap });
  showSelection(form);
}

on("pointerdown", CELLS, (cell, event) => {
  byMouse = event.pointerType === "mouse";
  dragging = byMouse && event.button === 0;
  if (dragging) select(cell, { extend: event.shiftKey });
});

on("pointerover", CELLS, (cell, { buttons }) => dragging && buttons === 1 && select(cell, { extend: true }));

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => {
    const form = dragging && $(GRID)?.closest("form");
    dragging = false;
    if (form) showSelection(form);
  });
}

// A finger that drags is scrolling, so it selects by two taps.
on("click", CELLS, (cell) => {
  const isSecond = selections.get(cell.closest("form"))?.awaitsTap;
  if (!byMouse) select(cell, { extend: isSecond, awaitsTap: !isSecond });
});

on("click", "[data-unselect]", ({ form }) => unselect(form));

/** Where a key leads. With no cursor in these lines, any key starts at the first that is in view. */
function cellAfter(grid, cursor, key) {
  const nearest = (all, at) => all[Math.max(0, Math.min(all.length - 1, at))];
  if (!cursor) {
    const rows = [...grid.tBodies[0].rows];
    return (rows.find((row) => row.offsetTop >= grid.parentElement.scrollTop) ?? rows[0]).cells[0];
  }
  const row = nearest(grid.rows, cursor.parentElement.rowIndex + (ROW_KEYS[key] ?? 0));
  const cell = nearest(row.cells, cursor.cellIndex + (COLUMN_KEYS[key] ?? 0));
  return cell.matches(CELLS) ? cell : cell.nextElementSibling;
}

// Captured, so that Escape ends the selection before it can close the dialog.
document.addEventListener(
  "keydown",
  (event) => {
    const { target, key, shiftKey } = event;
    const form = target.closest?.(".import-source")?.closest("form");
    if (!form || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Escape" && selections.has(form)) {
      unselect(form);
    } else if (target.matches(GRID) && (key in ROW_KEYS || key in COLUMN_KEYS || key === " ")) {
      const cell = cellAfter(target, $("#source-cursor", target), key);
      select(cell, { extend: shiftKey });
      cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
