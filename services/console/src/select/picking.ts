// What a click on the shown page does to the draft.
import { namesIn, type Column, type Draft, type Kind } from './draft.ts';
import { fromRow, partHolding, precedesRows } from './item-parts.ts';
import { detailLinkIn, likelyNextLink, listingPattern, nextSelectorFor, targetOf } from './links.ts';
import { rowsAround } from './rows.ts';
import {
  ancestorsOf,
  classesOf,
  labelledSelector,
  matchesOf,
  selectorFor,
  siblingsOf,
  telling,
  textIn,
} from './selectors.ts';

/** What the next click chooses. */
export type Aim = 'column' | 'detail' | 'link' | 'next';

/** A click that chooses nothing. Its message is for the user. */
export class Unusable extends Error {}

/** Bare digits may be a code or a phone number, so only a price is taken for a number. */
const PRICE = /^(?:\p{Sc} ?\d[\d., ]*|\d[\d., ]*\p{Sc})$/u;
const NAMES_OF_TAGS: Partial<Record<string, string>> = {
  h1: 'title',
  h2: 'title',
  h3: 'title',
  img: 'picture',
  time: 'date',
};

function nameFor(element: Element, scope: Element, taken: string[], label?: string): string {
  const near = [element, ...ancestorsOf(element, scope).slice(0, 2)];
  const names = near.flatMap(
    (one) => one.getAttribute('itemprop') ?? telling(classesOf(one))[0] ?? NAMES_OF_TAGS[one.localName] ?? [],
  );
  const words = (label ?? names[0] ?? 'text').toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const name = words?.join('_') ?? 'text';
  let free = name;
  for (let number = 2; taken.includes(free); number++) free = `${name}_${number}`;
  return free;
}

function kindOf(element: Element): Kind {
  if (element.localName === 'img') return 'picture';
  return PRICE.test(textIn(element)) ? 'number' : 'text';
}

/** The outermost element with just this text is the value, since a link or an emphasis within it may come and go. */
function valueAt(clicked: Element, scope: Element): Element {
  if (clicked.localName === 'img' || telling(classesOf(clicked)).length > 0) return clicked;
  const parent = clicked.parentElement;
  const isWrapped = parent && parent !== scope && clicked !== scope && textIn(parent) === textIn(clicked);
  return isWrapped && clicked.matches('a, span, b, i, em, strong, code') ? valueAt(parent, scope) : clicked;
}

const isTag = (element: Element): boolean =>
  element.matches('[rel~=tag]') || classesOf(element).some((name) => /(?:^|[-_])(?:tag|chip)$/i.test(name));

/** A list that has one entry here has more elsewhere. Entries of different classes are different values, though. */
function listSelectorAt(clicked: Element, scope: Element, rows: Element[]): string | undefined {
  if (clicked === scope || clicked.localName === 'img') return undefined;
  const wrappers = [clicked, ...ancestorsOf(clicked, scope)].filter((one) => textIn(one) === textIn(clicked));
  const entry = wrappers.find(({ localName }) => localName === 'li') ?? wrappers.find(isTag);
  if (!entry) return undefined;
  const classOf = (element: Element) => telling(classesOf(element))[0];
  const siblings = siblingsOf(entry);
  const [first = entry, ...others] = siblings.filter((one) => classOf(one) === classOf(entry));
  const isValueOfItsOwn = others.length === 0 && siblings.length > 1 && !isTag(entry);
  return isValueOfItsOwn ? undefined : selectorFor([first, ...others], scope, rows);
}

function columnAt(clicked: Element, scope: Element, rows: Element[], draft: Draft): Column {
  if (clicked.localName !== 'img' && textIn(clicked) === '') throw new Unusable('That has no text. Click a value.');
  const value = valueAt(clicked, scope);
  const labelled = rows.length === 0 ? labelledSelector(value) : undefined;
  const name = nameFor(value, scope, namesIn(draft), labelled?.label);
  if (labelled) return { name, css: labelled.css, kind: kindOf(value) };
  const ofList = listSelectorAt(clicked, scope, rows);
  return ofList
    ? { name, css: ofList, kind: 'list' }
    : { name, css: selectorFor([value], scope, rows) ?? '', kind: kindOf(value) };
}

function withColumn(draft: Draft, list: 'columns' | 'details', column: Column): Draft {
  if (draft[list].some(({ css }) => css === column.css)) throw new Unusable('That is a column already.');
  return { ...draft, [list]: [...draft[list], column] };
}

function withNext(draft: Draft, link: Element | undefined, pageUrl: string): Draft {
  return { ...draft, next: (link && nextSelectorFor(link)) ?? '', match: listingPattern(pageUrl, targetOf(link)) };
}

/** The first click on a listing also settles its rows, their links and its next page. */
function withListing(draft: Draft, clicked: Element, root: Element, pageUrl: string): Draft {
  const css = rowsAround(clicked);
  const rows = matchesOf(root, css ?? '');
  const row = rows.find((one) => one.contains(clicked));
  if (!css || !row)
    throw new Unusable('Nothing like that repeats here. Click a value in a list, or take one row for each page.');
  const link = detailLinkIn(row, rows, clicked, pageUrl) ?? '';
  return withNext({ ...draft, rows: css, link }, likelyNextLink(root, pageUrl, rows), pageUrl);
}

/** Throws `Unusable`. */
export function afterClick(given: Draft, aim: Aim, clicked: Element, pageUrl: string): Draft {
  const root = clicked.ownerDocument.documentElement;
  const link = clicked.closest('a') ?? clicked.querySelector('a') ?? undefined;
  if ((aim === 'next' || aim === 'link') && !(link && targetOf(link)))
    throw new Unusable('That is not a link to a page.');
  if (aim === 'next') return withNext(given, link, pageUrl);
  if (aim === 'detail') return withColumn(given, 'details', columnAt(clicked, root, [], given));
  if (!given.isListing) return withColumn(given, 'columns', columnAt(clicked, root, [], given));

  const draft = given.rows ? given : withListing(given, clicked, root, pageUrl);
  const rows = matchesOf(root, draft.rows);
  const part = partHolding(aim === 'link' && link ? link : clicked, rows);
  if (!part) throw new Unusable('That is outside the rows. Click within one, or change the selector of the rows.');
  const fromItsRow = (inner: string): string => {
    if (precedesRows(part, inner, rows))
      throw new Unusable("That comes before its item's row. Start again, and click an item's first value first.");
    return fromRow(part, inner);
  };
  if (aim === 'link' && link)
    return { ...draft, link: fromItsRow(selectorFor([link], part.element, part.peers) ?? '') };
  const column = columnAt(clicked, part.element, part.peers, draft);
  return withColumn(draft, 'columns', { ...column, css: fromItsRow(column.css) });
}
