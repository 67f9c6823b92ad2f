// From an element that was clicked to a short selector that will also hold on the site's other pages.

/** A class that tells an element's state or place, or that a build tool has made up, changes from page to page. */
const UNSTABLE =
  /\d{2}|^(?:css|sc|jsx|svelte|ng)-|__\w*\d|(?:^|[-_])(?:active|current|selected|open|odd|even|first|last|hidden|invisible|disabled)$/i;
/** Such a class says how an element looks, which a redesign changes, and not what it is. */
const PRESENTATIONAL =
  /^(?:is|has|col|order|link|text|bg|d|flex|grid|align|justify|font|float|[mp][trblxy]?|[wh])-|^(?:row|col|columns?|link|flex|grid|block|container|clearfix)$/;
const MAX_ANCESTORS = 5;
const MAX_LABEL_LENGTH = 40;
const MIN_STRIPED_ROWS = 6;

const isStable = (name: string): boolean => /^[a-z][\w-]*$/i.test(name) && !UNSTABLE.test(name);

export const textIn = (element: Element): string => element.textContent.replace(/\s+/g, ' ').trim();

/** Those that say what the element is come first. */
export const classesOf = (element: Element): string[] =>
  [...element.classList]
    .filter(isStable)
    .toSorted((a, b) => Number(PRESENTATIONAL.test(a)) - Number(PRESENTATIONAL.test(b)));

export const telling = (classes: string[]): string[] => classes.filter((name) => !PRESENTATIONAL.test(name));

/** Empty for a selector that the browser cannot read, such as one with the crawler's `:contains()`. */
export function matchesOf(scope: Element, css: string): Element[] {
  // Unlike the crawler, the browser does not look at the elements after a row.
  const [, name, rest] = /^\+ *(\w+)(?: +(.+))?$/s.exec(css) ?? [];
  if (name) {
    const next = scope.nextElementSibling;
    return next?.localName === name ? matchesOf(next, rest?.replace(/^>/, ':scope >') ?? ':scope') : [];
  }
  try {
    return css === ':scope' ? [scope] : [...scope.querySelectorAll(css)];
  } catch {
    return [];
  }
}

/** Nearest first, up to `scope` and without it. */
export function ancestorsOf(element: Element, scope?: Element): Element[] {
  const ancestors: Element[] = [];
  for (let above = element.parentElement; above && above !== scope; above = above.parentElement) ancestors.push(above);
  return ancestors;
}

export const siblingsOf = (element: Element): Element[] =>
  [...(element.parentElement?.children ?? [])].filter(({ localName }) => localName === element.localName);

/** Its place among its siblings, if it has any of its kind. */
export function placedStep(element: Element): string {
  const siblings = siblingsOf(element);
  return siblings.length > 1 ? `${element.localName}:nth-of-type(${siblings.indexOf(element) + 1})` : element.localName;
}

/** Ways of naming one element by itself, the most lasting first. An id cannot serve in more than one row. */
function stepsFor(element: Element, withId: boolean): string[] {
  const { id, localName } = element;
  const marks = ['itemprop', 'data-testid'].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && isStable(value) ? `[${name}="${value}"]` : [];
  });
  const classes = telling(classesOf(element));
  const named = [...marks, ...classes.map((name) => `.${name}`), ...(withId && isStable(id) ? [`#${id}`] : [])];
  const looks = classesOf(element).filter((name) => !classes.includes(name));
  return [...named, ...[...classes, ''].concat(looks).map((name) => localName + (name && `.${name}`))];
}

/** Selectors that match the element within `scope`, and perhaps others too, the most lasting first. */
export function* candidatesFor(element: Element, scope: Element): Generator<string> {
  if (element === scope) {
    yield ':scope';
    return;
  }
  const isPage = scope.localName === 'html';
  const own = stepsFor(element, isPage);
  // A bare `p` or `a` is only as good as the box that it is in.
  const isVague = (step: string) => isPage && /^(?!h1$|main$|article$)\w+$/.test(step);
  yield* own.filter((step) => !isVague(step));
  const ancestors = ancestorsOf(element, scope).slice(0, MAX_ANCESTORS);
  for (const above of ancestors) {
    const outer = stepsFor(above, isPage).filter((step) => !isVague(step));
    for (const start of outer) for (const step of own) yield `${start} ${step}`;
    if (above === element.parentElement) for (const start of outer) for (const step of own) yield `${start} > ${step}`;
  }
  // From here on places count, so these break when the site puts in an element.
  let path = placedStep(element);
  for (const above of ancestorsOf(element, scope)) {
    for (const start of stepsFor(above, isPage)) if (!isVague(start)) yield `${start} > ${path}`;
    path = `${placedStep(above)} > ${path}`;
  }
  yield `:scope > ${path}`;
}

export const isSameList = (one: Element[], other: Element[]): boolean =>
  one.length === other.length && one.every((element, index) => element === other[index]);

/** A class that just every other row has is the table's stripes, whatever its name. */
export const isStriped = (covered: boolean[]): boolean =>
  covered.length >= MIN_STRIPED_ROWS && covered.every((is, index) => is !== covered[index + 1]);

/** Matches just these elements in `scope`. With `rows`, it is one that finds something in as many of them as any. */
export function selectorFor(wanted: [Element, ...Element[]], scope: Element, rows: Element[] = []): string | undefined {
  let [best, mostRows]: [string | undefined, number] = [undefined, -1];
  for (const css of candidatesFor(wanted[0], scope)) {
    if (!isSameList(matchesOf(scope, css), wanted)) continue;
    const covered = rows.map((row) => matchesOf(row, css).length > 0);
    if (css.includes('.') && isStriped(covered)) continue;
    const coverage = covered.filter(Boolean).length;
    // A value that only some rows have, such as a badge, is better missing than taken from whatever is in its place.
    if (!best || (coverage > mostRows && 2 * mostRows < rows.length && /[.[]/.test(css) && !css.includes(':nth-')))
      [best, mostRows] = [css, coverage];
    if (2 * mostRows >= rows.length) break;
  }
  return best;
}

export const containing = (text: string): string => `:contains(${JSON.stringify(text)})`;

/** A value in a table of facts goes by the label before it, since the facts differ from page to page. */
export function labelledSelector(element: Element): { css: string; label: string } | undefined {
  const value = element.closest('td, dd');
  const before = value?.previousElementSibling;
  if (!value || !before || textIn(value) !== textIn(element)) return undefined;
  const label = textIn(before);
  const isLabel = before.matches('th, dt') || (before.matches('td') && label.endsWith(':'));
  if (!isLabel || !label || label.length > MAX_LABEL_LENGTH) return undefined;
  // "Weight" is also found in "Net Weight", and in each cell of a layout that holds the table.
  const rivals = matchesOf(element.ownerDocument.documentElement, before.localName).filter(
    (other) => textIn(other) !== label && textIn(other).includes(label),
  );
  const ruledOut = new Set(rivals.map((other) => (other.contains(before) ? ':has(table)' : containing(textIn(other)))));
  const exceptions = [...ruledOut].map((css) => `:not(${css})`).join('');
  return { css: `${before.localName}${containing(label)}${exceptions} + ${value.localName}`, label };
}
