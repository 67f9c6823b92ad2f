// What clicks make of small layouts. The selectors that they give are applied, and the table is compared.
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { EMPTY } from '../../services/console/src/select/draft.ts';
import { linkTargets } from '../../services/console/src/select/links.ts';
import { afterClick } from '../../services/console/src/select/picking.ts';
import { matchesOf, textIn } from '../../services/console/src/select/selectors.ts';

const PAGE = 'https://shop.example/list';

/** Clicks the first element that has each of these texts. */
function tableOf(body: string, clicks: string[], isListing = true) {
  const root = parseHTML(`<html><head></head><body>${body}</body></html>`).document.documentElement;
  for (const link of matchesOf(root, 'a')) linkTargets.set(link, new URL(link.getAttribute('href'), PAGE).href);
  const leaves = matchesOf(root, '*').filter(({ children }) => children.length === 0);
  const { rows, columns } = clicks.reduce(
    (draft, text) =>
      afterClick(
        draft,
        'column',
        leaves.find((one) => textIn(one) === text),
        PAGE,
      ),
    { ...EMPTY, isListing },
  );
  return (isListing ? matchesOf(root, rows) : [root]).map((row) =>
    columns.map(({ css, kind }) => {
      const texts = matchesOf(row, css).map(textIn);
      return kind === 'list' ? texts : texts[0];
    }),
  );
}

const LAMPS = [
  { name: 'Arc', price: '$1', tags: ['red', 'tall'] },
  { name: 'Bow', price: '$2', tags: ['blue'] },
  { name: 'Cone', price: '$3', tags: ['red', 'blue', 'small'] },
  { name: 'Dome', price: '$4', tags: ['tall', 'blue'] },
];
const each = (items, write) => items.map(write).join('');
const linkTo = (name: string) => `<a href="/item/${name}">${name}</a>`;
const NAMES_AND_PRICES = LAMPS.map(({ name, price }) => [name, price]);
const halves = [LAMPS.slice(0, 2), LAMPS.slice(2)];
const inLayout = (content: string) =>
  `<table><tbody><tr><td>Shop</td><td>Help</td></tr><tr><td>${content}</td><td>Offers</td></tr></tbody></table>`;

test.each(
  Object.entries({
    'a list': (tags) => `<ul>${each(tags, (tag) => `<li>${tag}</li>`)}</ul>`,
    'a list of links': (tags) => `<ul>${each(tags, (tag) => `<li><a class="tag" href="/${tag}">${tag}</a></li>`)}</ul>`,
    'a line of links': (tags) => `<div>${each(tags, (tag) => `<a class="tag" href="/${tag}">${tag}</a>`)}</div>`,
  }),
)('a first click on a tag in %s takes the card for the row', (_layout, write) => {
  const card = ({ name, price, tags }) =>
    `<div class="card"><h2>${linkTo(name)}</h2><p>${price}</p>${write(tags)}</div>`;
  for (const tag of ['red', 'blue'])
    expect(tableOf(each(LAMPS, card), [tag, 'Arc'])).toEqual(LAMPS.map(({ name, tags }) => [tags, name]));
});

test.each([
  ['links', '<p>Our lamps</p>', linkTo],
  ['plain entries', '', (name) => name],
])('%s under headings are the rows', (_layout, intro, write) => {
  const section = (lamps, n) =>
    `<section><h2>Part ${n}</h2>${intro}<ul>${each(lamps, ({ name }) => `<li>${write(name)}</li>`)}</ul></section>`;
  expect(tableOf(each(halves, section), ['Arc'])).toEqual(LAMPS.map(({ name }) => [name]));
});

test("entries of a card's list that have different classes are different columns", () => {
  const card = ({ name, price }) =>
    `<article><ul><li class="name">${name}</li><li class="price">${price}</li></ul></article>`;
  expect(tableOf(each(LAMPS, card), ['Arc', '$1'])).toEqual(NAMES_AND_PRICES);
});

test('a table of data inside a layout table gives its rows, without the heading', () => {
  const row = ({ name, price }) => `<tr><td>${linkTo(name)}</td><td>${price}</td></tr>`;
  const table = `<table><tbody><tr><th>Name</th><th>Price</th></tr>${each(LAMPS, row)}</tbody></table>`;
  expect(tableOf(inLayout(table), ['Arc', '$1'])).toEqual(NAMES_AND_PRICES);
  expect(tableOf(inLayout(table), ['$1', 'Arc'])).toEqual(LAMPS.map(({ name, price }) => [price, name]));
});

test('a table that lays items out as a grid gives its cells', () => {
  const line = (lamps) => `<tr>${each(lamps, ({ name, price }) => `<td>${linkTo(name)}<br><b>${price}</b></td>`)}</tr>`;
  expect(tableOf(inLayout(`<table><tbody>${each(halves, line)}</tbody></table>`), ['Arc', '$1'])).toEqual(
    NAMES_AND_PRICES,
  );
});

const SPREAD = {
  'two lines of a table, and a spacer': `<table><tbody>${each(
    LAMPS,
    ({ name, price }) =>
      `<tr class="item"><td class="title">${linkTo(name)}</td></tr>
       <tr><td><span class="price">${price}</span> <a href="/help">Help</a></td></tr><tr class="spacer"></tr>`,
  )}<tr><td><a href="/list/2">More</a></td></tr></tbody></table>`,
  'a term and its definition': `<dl>${each(LAMPS, ({ name, price }) => `<dt>${name}</dt><dd>${price}</dd>`)}</dl>`,
  'a heading and two paragraphs': `<h1>Lamps</h1>${each(
    LAMPS,
    ({ name, price }) => `<h2>${name}</h2><div>In stock</div><p>${price}</p>`,
  )}`,
};

test.each(Object.entries(SPREAD))('an item may be %s, if its first value is clicked first', (_layout, html) => {
  expect(tableOf(html, ['Bow', '$3'])).toEqual(NAMES_AND_PRICES);
  expect(() => tableOf(html, ['$1', 'Bow'])).toThrow("comes before its item's row");
});

test.each([linkTo, (name) => name])("a table's stripes cost no row and no value", (write) => {
  const row = ({ name, price }, n) =>
    `<tr><td class="${n % 2 ? 'dark' : 'light'}">${write(name)}</td><td>${price}</td></tr>`;
  const table = `<table><tbody><tr><th>Name</th><th>Price</th></tr>${each([...LAMPS, ...LAMPS], row)}</tbody></table>`;
  expect(tableOf(table, ['Arc', '$2'])).toEqual([...NAMES_AND_PRICES, ...NAMES_AND_PRICES]);
});

test("an item that lacks its second part is not given the next item's", () => {
  const html = '<dl><dt>Arc</dt><dd>$1</dd><dt>Bow</dt><dt>Cone</dt><dd>$3</dd></dl>';
  expect(tableOf(html, ['Arc', '$1'])).toEqual([
    ['Arc', '$1'],
    ['Bow', undefined],
    ['Cone', '$3'],
  ]);
});

test('what follows only the last item is outside the rows', () => {
  expect(() => tableOf(Object.values(SPREAD)[0], ['Arc', 'More'])).toThrow('outside the rows');
});

test.each(['th', 'td'])('a fact goes by its own label in a %s, and not by one that holds it', (cell) => {
  const fact = ([label, value]) => `<tr><${cell}>${label}</${cell}><td>${value}</td></tr>`;
  const facts = each(Object.entries({ 'Net Weight:': '1 kg', 'Weight:': '2 kg' }), fact);
  expect(tableOf(inLayout(`<table><tbody>${facts}</tbody></table>`), ['2 kg', '1 kg'], false)).toEqual([
    ['2 kg', '1 kg'],
  ]);
});
