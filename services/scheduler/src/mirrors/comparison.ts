import { hash } from 'node:crypto';
import { unpackBody } from '@pentapod/documents/body/packing';
import { pageReasons, stateOf, type Reason } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { bodyOfPage, entriesAt, type Entry } from '@pentapod/store/sites/urls';
import { withoutNames } from './same-page.ts';

type Side = Pick<SiteDocument, 'host' | 'origin'>;

export type Finding = { path: string } & (
  | { result: 'same'; digest: string }
  /** `unknown`: one of the two could not be had, which says nothing about its content. */
  | { result: 'different' | 'waiting' | 'unknown' }
);

/** The server said that it has no page there. */
const NO_PAGE: Reason[] = ['http-4xx', 'redirect', 'not-html', 'noindex'];

async function digestOf(store: Store, { _id }: Entry, hosts: string[]): Promise<string | undefined> {
  const body = await bodyOfPage(store, _id);
  return body ? hash('sha256', withoutNames(unpackBody(body), hosts), 'base64url') : undefined;
}

/** Compares what the run has stored of two hosts at each path. It stops at the first difference. */
export async function compareSites(store: Store, run: string, a: Side, b: Side, paths: string[]): Promise<Finding[]> {
  const [ofA, ofB] = await Promise.all([
    entriesAt(store, run, a.origin, paths),
    entriesAt(store, run, b.origin, paths),
  ]);
  const pairs = paths.map((path, index) => ({ path, entries: [ofA[index], ofB[index]] }));
  const waiting = pairs.filter(({ entries }) => entries.some((entry) => entry && stateOf(entry.reason) === 'pending'));
  if (waiting.length > 0) return waiting.map(({ path }) => ({ path, result: 'waiting' }));

  const findings: Finding[] = [];
  for (const { path, entries } of pairs) {
    const pages = entries.flatMap((entry) => (entry && pageReasons.includes(entry.reason) ? entry : []));
    if (pages.length === 1 && entries.some((entry) => entry && NO_PAGE.includes(entry.reason))) {
      return [...findings, { path, result: 'different' }];
    }
    const [first, second] = await Promise.all(pages.map((page) => digestOf(store, page, [a.host, b.host])));
    if (first === undefined || second === undefined) findings.push({ path, result: 'unknown' });
    else if (first === second) findings.push({ path, result: 'same', digest: first });
    else return [...findings, { path, result: 'different' }];
  }
  return findings;
}
