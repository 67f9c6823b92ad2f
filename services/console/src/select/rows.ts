// Works out, from one value that was clicked, which element repeats for each item of a listing.
import { targetOf } from './links.ts';
import {
  ancestorsOf,
  candidatesFor,
  classesOf,
  isSameList,
  isStriped,
  matchesOf,
  placedStep,
  selectorFor,
  siblingsOf,
  telling,
  textIn,
} from './selectors.ts';

/** These repeat within an item, and are not one, unless a table lays its items out as a grid. */
const PARTS = 'td, th, span, b, i, em, strong, small, code, img, time, label, svg *';
/** These are items even when they hold a single value. */
const ITEMS = 'li, dt, tr, article';
/** The most lines of a table that one item is taken to have. */
const MAX_LINES = 3;

function isAlike(one: Element, other: Element): boolean {
  if (one.localName !== other.localName) return false;
  const [mine, theirs] = [classesOf(one), classesOf(other)];
  const shared = mine.filter((name) => theirs.includes(name)).length;
  return 2 * shared >= Math.max(mine.length, theirs.length) || one.matches('li, tr');
}

/** The elements that are reached from the root by steps like those that reach this one, as the cells of a grid are. */
function alikeInPage(element: Element): Element[] {
  const [root, ...steps] = [...ancestorsOf(element).toReversed(), element];
  return steps.reduce(
    (found, step) => found.flatMap(({ children }) => [...children].filter((child) => isAlike(step, child))),
    root ? [root] : [],
  );
}

const holdsSeveralValues = (element: Element): boolean =>
  [...element.querySelectorAll('*')].some(
    (inner) => inner.localName === 'img' || (textIn(inner) !== '' && textIn(inner) !== textIn(element)),
  );

const shapeOf = (cell: Element): string => [...cell.querySelectorAll('*')].map(({ localName }) => localName).join();

/** The cells of a table of data differ from column to column. Those of a grid are all built in the same way. */
function isCellOfGrid(cell: Element): boolean {
  if (cell.localName !== 'td' || matchesOf(cell, '*').length < 2 || !holdsSeveralValues(cell)) return false;
  const filled = siblingsOf(cell).filter((other) => textIn(other) !== '');
  const twins = filled.filter((other) => shapeOf(other) === shapeOf(cell));
  return twins.length > 1 && 2 * twins.length > filled.length;
}

interface Level {
  row: Element;
  rows: Element[];
}

/**
 * Whether `list` is the tags or features of the card `outer`, and not the items under one of a page's headings.
 * A card has more to say than a heading, and items would each lead to a page of their own.
 */
function isListInCard(list: Level, outer: Level): boolean {
  if (outer.row === list.row || !outer.row.contains(list.row) || holdsSeveralValues(list.row)) return false;
  const entries = siblingsOf(list.row);
  const kinds = new Set(entries.flatMap((entry) => telling(classesOf(entry))[0] ?? []));
  // Entries that each have a class of their own are the fields of one thing.
  if (entries.length > 1 && kinds.size === entries.length) return true;
  const targets = new Set(list.rows.flatMap((row) => targetOf(row.closest('a') ?? row.querySelector('a')) ?? []));
  if (targets.size === list.rows.length) return false;
  const own = list.rows.filter((row) => outer.row.contains(row));
  const others = matchesOf(outer.row, '*').filter((one) => !own.some((row) => row.contains(one) || one.contains(row)));
  const values = others.filter((one) => one.localName === 'img' || (one.children.length === 0 && textIn(one) !== ''));
  return values.length > 1 || others.some((one) => targetOf(one) !== undefined && textIn(one).length > 1);
}

/** Whether `some` are one line of each item, with its other lines between them. Stripes are all built alike. */
function areLinesOfItems(some: Element[], all: Element[]): boolean {
  const chosen = new Set(some);
  const alternate = all.every((one, index) => {
    const next = all[index + 1];
    return !chosen.has(one) || !next || (!chosen.has(next) && shapeOf(next) !== shapeOf(one));
  });
  return alternate && some.length > 2 && MAX_LINES * (some.length + 1) > all.length;
}

/** The elements that repeat as `row` does, and that hold something like `value`. */
function repeatsOf(row: Element, value: Element): { rows: Element[]; inner: string | undefined } {
  const alike = alikeInPage(row);
  const holding = (inner: string | undefined) => ({
    rows: alike.filter((one) => inner === undefined || matchesOf(one, inner).length > 0),
    inner,
  });
  const loose = holding(row === value ? undefined : selectorFor([value], row));
  if (row === value || row.localName !== 'tr') return loose;
  const twins = alike.filter((one) => shapeOf(one) === shapeOf(row));
  const found = new Set(loose.rows);
  if (isStriped(twins.map((one) => found.has(one)))) return holding(selectorFor([value], row, twins));
  // Each line of an item may hold a link, say, so only a class around the value tells the lines apart.
  const named = candidatesFor(value, row).filter((css) => css.includes('.') && !css.includes(':nth-'));
  return named.map(holding).find(({ rows }) => areLinesOfItems(rows, loose.rows)) ?? loose;
}

/** A selector for the rows of the listing that `value` is in, or undefined if it is in none. */
export function rowsAround(value: Element): string | undefined {
  const root = value.ownerDocument.documentElement;
  const levels = [value, ...ancestorsOf(value, value.ownerDocument.body)]
    .filter((row) => !row.matches(PARTS) || isCellOfGrid(row))
    .map((row) => ({ row, ...repeatsOf(row, value) }))
    .filter(({ rows }) => rows.length > 1);
  const items = levels
    .filter(({ row }) => row.matches(ITEMS) || holdsSeveralValues(row))
    .filter((level) => !levels.some((outer) => outer.rows.length < level.rows.length && isListInCard(level, outer)));
  // Of levels that repeat equally often, the outermost holds all of an item's values.
  const best = (items.length > 0 ? items : levels).reduce<(typeof levels)[number] | undefined>(
    (most, level) => (!most || level.rows.length >= most.rows.length ? level : most),
    undefined,
  );
  if (!best) return undefined;

  const { row, rows, inner } = best;
  const having = inner === undefined ? '' : `:has(${inner.replace(/^:scope /, '')})`;
  const candidates = [...candidatesFor(row, root)].filter((css) => !css.includes(':nth-'));
  // An ancestor's place counts only if all the rows are in it. Otherwise those of the other sections would be lost.
  const above = ancestorsOf(row, root)
    .toReversed()
    .map((outer) => (rows.every((one) => outer.contains(one)) ? placedStep(outer) : outer.localName));
  const byPlace = `:root > ${[...above, row.localName].join(' > ')}${having}`;
  const all = [...candidates, ...(having ? candidates.map((css) => css + having) : [])];
  return all.find((css) => isSameList(matchesOf(root, css), rows)) ?? byPlace;
}
