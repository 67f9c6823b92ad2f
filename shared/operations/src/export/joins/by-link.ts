// One row for each row of a listing, with the fields of the page that it links to. It goes by the row's own links,
// and not by the pages' `parent`, so it does not matter how a page was first reached.
import { ruleName, type Rule } from '@pentapod/contracts/jobs/extract-spec';
import { compilePattern, type UrlPattern } from '@pentapod/rules/patterns';
import { urlId } from '@pentapod/rules/url-id';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { urlIdOfPage } from '@pentapod/store/records/records';
import { findDetailViews, findPagesWithRule, scanFirstCaptureRecords } from '@pentapod/store/results/records';
import { endOfChain, loadChains, pageIdOf } from '../../redirect-chains.ts';
import type { Source, Wanted } from '../rows/index.ts';
import { appliedRules, recordRows, type RecordRow } from '../rows/records.ts';
import { inBatches } from '../rows/streams.ts';
import { isListingRule } from './index.ts';
import {
  emptyData,
  extractionFailures,
  followedFields,
  hasValue,
  NO_MATCH,
  urlsInFields,
  type Data,
} from './values.ts';

/** What the job's rules say about listings and detail pages. */
interface Roles {
  listing: string[];
  detail: string[];
  /** The `match` of each detail rule that has one. */
  patterns: UrlPattern[];
  /** By the name of each rule, its fields with `follow`. */
  followed: Map<string | null, string[]>;
  empty: Data;
}

/** Where one of a row's links leads. */
interface Target {
  url: string;
  /** The id of the page, if one is stored. */
  page: string | undefined;
  /** What the detail rules found there. Absent if that is nothing. */
  data?: Data | undefined;
  reason: string | null;
  likelihood: number;
}

/** How likely a target is to be the row's detail page. A dead one counts, or the row would get its neighbour's values. */
const LIKELIHOOD = { detailPage: 3, deadPage: 2, otherListing: 1, none: 0 };

function rolesOf(rules: Rule[]): Roles {
  const named = rules.map((rule, index) => ({ ...rule, name: ruleName(rule, index) }));
  const details = named.filter((rule) => !isListingRule(rule));
  return {
    listing: named.filter(isListingRule).map(({ name }) => name),
    detail: details.map(({ name }) => name),
    patterns: details.flatMap(({ match }) => (match === undefined ? [] : compilePattern(match))),
    followed: new Map(named.map((rule) => [rule.name, followedFields(rule)])),
    empty: emptyData(rules),
  };
}

/** Of two records of a page, the earlier rule's value stands. */
function addValues<Key>(byKey: Map<Key, Data>, key: Key, data: Data): void {
  const values = Object.entries(data).filter(([, value]) => hasValue(value));
  if (values.length > 0) byKey.set(key, { ...Object.fromEntries(values), ...byKey.get(key) });
}

/** By the id of each link that the job knows. */
async function loadTargets(source: Source, roles: Roles, linkIds: string[]): Promise<Map<string, Target>> {
  const { store, run } = source;
  const chains = await loadChains(store, linkIds);
  const ends = new Map(
    linkIds.flatMap((id): [string, UrlDocument][] => {
      const end = endOfChain(chains, id)?.end;
      return end ? [[id, end]] : [];
    }),
  );
  const pages = [...new Set([...ends.values()].flatMap((end) => pageIdOf(end) ?? []))];
  const values = new Map<string, Data>();
  for await (const records of scanFirstCaptureRecords(store, run, pages, roles.detail))
    for (const record of records) addValues(values, record.urlId, record.data);
  const listings = await findPagesWithRule(store, run, [...values.keys()], roles.listing);
  const failures = await extractionFailures(
    source,
    pages.filter((page) => !values.has(page)),
  );

  function targetAt(end: UrlDocument): Target {
    const [url, page] = [end.redirectTo ?? end.url, pageIdOf(end)];
    const data = values.get(page ?? '');
    if (page && data) {
      const likelihood = listings.has(page) ? LIKELIHOOD.otherListing : LIKELIHOOD.detailPage;
      return { url, page, data, reason: null, likelihood };
    }
    const reason = page ? (failures.get(page) ?? NO_MATCH) : end.reason;
    if (roles.patterns.some((pattern) => pattern.matches(url)))
      return { url, page, reason, likelihood: LIKELIHOOD.detailPage };
    const isDead = !page && end.state !== 'skipped' && !end.role;
    return { url, page, reason, likelihood: isDead ? LIKELIHOOD.deadPage : LIKELIHOOD.none };
  }
  return new Map([...ends].map(([id, end]) => [id, targetAt(end)]));
}

const likeliest = (targets: Target[]): Target | undefined => targets.toSorted((a, b) => b.likelihood - a.likelihood)[0];

/** A URL that the rule takes as a field comes before the row's other links. */
function detailAmong(inFields: Target[], others: Target[]): Target | undefined {
  const named = likeliest(inFields);
  return named && named.likelihood > LIKELIHOOD.none ? named : likeliest([...inFields, ...others]);
}

const rowKey = (page: string, capture: number, row: number | null): string => `${urlIdOfPage(page)} ${capture} ${row}`;

/** What a browser captured after clicking on these rows, by `rowKey`. */
async function loadDetailViews(
  { store, run, job }: Source,
  roles: Roles,
  rows: RecordRow[],
): Promise<Map<string, Data>> {
  const views = new Map<string, Data>();
  if (!job.options.browser) return views;
  const openers = rows.map(({ page, capture, row }) => ({ urlId: urlIdOfPage(page ?? ''), capture, row: row ?? 0 }));
  for (const { page, parent, data } of await findDetailViews(store, run, openers, roles.detail))
    if (parent) addValues(views, rowKey(page, parent.capture, parent.row), data);
  return views;
}

async function* joined(source: Source, roles: Roles, warn: Wanted['warn']): AsyncGenerator<object> {
  let unjoined = 0;
  const listingRows = recordRows(source, { flat: false, warn, only: { rules: roles.listing, withLinks: true } });
  for await (const rows of inBatches(listingRows)) {
    const fieldIds = rows.map((row) =>
      urlsInFields(row, roles.followed.get(row.rule)).map((url) => urlId(source.run, url)),
    );
    const linkIds = new Set([...fieldIds.flat(), ...rows.flatMap((row) => row.linkIds ?? [])]);
    const targets = await loadTargets(source, roles, [...linkIds]);
    const views = await loadDetailViews(source, roles, rows);
    for (const [index, row] of rows.entries()) {
      const page = urlIdOfPage(row.page ?? '');
      const elsewhere = (ids: string[] = []) =>
        ids.flatMap((id) => targets.get(id) ?? []).filter((target) => target.page !== page);
      const view = views.get(rowKey(page, row.capture, row.row));
      const detail = view
        ? { url: row.url, data: view, reason: null }
        : detailAmong(elsewhere(fieldIds[index]), elsewhere(row.linkIds));
      if (!detail?.data) unjoined++;
      const data = { ...roles.empty, ...row.data, ...detail?.data };
      yield { ...row, data, detailUrl: detail?.url, reason: detail ? detail.reason : 'no-link' };
    }
  }
  if (unjoined > 0) warn({ type: 'unjoined-rows', join: 'link', count: unjoined });
}

export const rowsByLink = (source: Source, warn: Wanted['warn']): AsyncGenerator<object> =>
  joined(source, rolesOf(appliedRules(source.job)), warn);
