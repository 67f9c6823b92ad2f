// An item may go on after its row's element, as a `dd` follows its `dt`, or as a table gives each item two lines.
import { matchesOf } from './selectors.ts';

/** A row, or one of the elements after it that belong to its item. */
export interface ItemPart {
  element: Element;
  /** The same part of every item that has it. */
  peers: Element[];
  /** From the row to the part, such as `+ dd`. Empty for the row itself. */
  path: string;
}

const MAX_PARTS = 5;

/** The row and the elements after it, up to the next row. */
function partsOf(row: Element, rows: Set<Element>): Element[] {
  const parts = [row];
  for (let next = row.nextElementSibling; next && !rows.has(next); next = next.nextElementSibling)
    if (parts.push(next) === MAX_PARTS) break;
  return parts;
}

const pathTo = (parts: Element[], index: number): string =>
  parts
    .slice(1, index + 1)
    .map(({ localName }) => `+ ${localName}`)
    .join(' ');

/** Undefined outside the items. What follows only a few of the rows, such as a heading or a pager, is outside. */
export function partHolding(element: Element, rows: Element[]): ItemPart | undefined {
  const row = rows.findLast((one) => one.contains(element));
  if (row) return { element: row, peers: rows, path: '' };
  const known = new Set(rows);
  const items = rows.map((one) => partsOf(one, known));
  const own = items.findLast((parts) => parts.some((part) => part.contains(element))) ?? [];
  const index = own.findIndex((part) => part.contains(element));
  const [part, path] = [own[index], pathTo(own, index)];
  const peers = items.flatMap((parts) => (pathTo(parts, index) === path && parts[index]) || []);
  return part && 2 * peers.length > rows.length ? { element: part, peers, path } : undefined;
}

/** Makes a selector that starts at the part into one that starts at the row. */
export const fromRow = ({ path }: ItemPart, css: string): string =>
  path ? `${path} ${css.replace(/^:scope ?/, '')}`.trimEnd() : css;

/**
 * Whether such values come before their rows, so that each row would be given the next item's. The first item's then
 * stands before the first row, and the last row has none.
 */
export function precedesRows(part: ItemPart, css: string, rows: Element[]): boolean {
  const last = rows.at(-1);
  if (!part.path || !last || matchesOf(last, fromRow(part, css)).length > 0) return false;
  let before = rows[0]?.previousElementSibling;
  for (let looked = 0; before && looked < MAX_PARTS; looked++, before = before.previousElementSibling)
    if (before.localName === part.element.localName && matchesOf(before, css).length > 0) return true;
  return false;
}
