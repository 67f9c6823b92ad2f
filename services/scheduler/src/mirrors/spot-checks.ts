// A wrong merge would lose a site, so some of the twin's pages are requested from the mirror as well.
import { compileRules } from '@pentapod/rules/rules';
import { isInFolderOf } from '@pentapod/rules/scope/prefix';
import { verdict } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { FORMAT } from '@pentapod/contracts/version';
import { entriesAt, idAt, pathOf, requestAsWritten, somePages, someSeedOf } from '@pentapod/store/sites/urls';
import type { JobFacts } from '../jobs/job-facts.ts';

const ROUTINE = { checks: 2, leastPages: 64 };
const LEAST_FULL_CHECK = 10;
const MOST_FULL_CHECK = 100;
/** The sample is drawn from this many more pages, as some were fetched from both hosts before. */
const SPARE_PAGES = 200;

const fullCheckSize = (pages: number): number =>
  pages === 0 ? 0 : Math.min(MOST_FULL_CHECK, Math.max(LEAST_FULL_CHECK, Math.ceil(Math.sqrt(pages))));

/** A few whenever the twin has doubled, and a full round before the job ends, over all that it has by then. */
export function checksOwed({ checkedAt }: SiteDocument, twinPages: number, closing: boolean): number {
  if (!closing) return twinPages >= Math.max(ROUTINE.leastPages, 2 * checkedAt.spot) ? ROUTINE.checks : 0;
  return Math.ceil(fullCheckSize(twinPages) * (1 - checkedAt.full / Math.max(1, twinPages)));
}

/** url-judge never sees these URLs, and the job may allow a path on one host and not on the other. */
function allowedBy({ options }: JobFacts, seed: string): (url: URL) => boolean {
  const rules = compileRules(options);
  return (url) => {
    const inScope = options.scope !== 'prefix' || isInFolderOf(url, new URL(seed));
    return !rules.skip({ url, inScope }, ['scope', 'exclude', 'include']);
  };
}

/** Queues up to `count` checks, and returns their paths. */
export async function orderChecks(store: Store, job: JobFacts, site: SiteDocument, count: number): Promise<string[]> {
  const { run, host, origin, twin } = site;
  const seed = await someSeedOf(store, run, host);
  if (!twin || seed === undefined) return [];
  const isAllowed = allowedBy(job, seed);
  const pages = (await somePages(store, run, twin.host, count + SPARE_PAGES)).filter(
    ({ url }) => url.startsWith(`${twin.origin}/`) && isAllowed(new URL(origin + pathOf(url))),
  );
  const entries = await entriesAt(
    store,
    run,
    origin,
    pages.map(({ url }) => pathOf(url)),
  );
  const unfetched = pages.filter((_, index) => ['mirror', 'queued', undefined].includes(entries[index]?.reason));
  const checks = unfetched.slice(0, count).map(({ url: referrer, depth, score }): UrlDocument => {
    const path = pathOf(referrer);
    const place = { _id: idAt(run, origin, path), v: FORMAT, run, job: job.id, host, url: origin + path };
    const lineage = { depth, score, seed, referrer };
    return { ...place, ...verdict('queued'), ...lineage, rank: depth, urgent: true, asWritten: true };
  });
  await requestAsWritten(store, checks);
  return checks.map(({ url }) => pathOf(url));
}
