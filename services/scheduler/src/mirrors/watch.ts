// What becomes of a host once it is taken for a mirror. Each review is short, and can be repeated.
import type { Reason } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { urlId } from '@pentapod/rules/url-id';
import { countPages } from '@pentapod/store/frontier/queued';
import { leaveGroup, loadHosts } from '@pentapod/store/hosts/groups';
import { idAt, idsWithReason, mappedUrlsAfter, pathOf, someMappedIds, unmap } from '@pentapod/store/sites/urls';
import type { JobFacts } from '../jobs/job-facts.ts';
import { compareSites } from './comparison.ts';
import { checksOwed, orderChecks } from './spot-checks.ts';

export interface Review {
  site: SiteDocument;
  /** When to look again: `never` until the job next seems to be over. */
  next: 'now' | 'soon' | 'later' | 'never';
  /** Hosts that may have gained a URL to lease. */
  woken?: string[];
}

const URLS_AT_ONCE = 1000;
const UNSERVED_CHECKS = 4;
/** Past this a count would hold up the scheduler, and would change no sample's size. */
const MOST_PAGES_COUNTED = 500_000;

/** With any other outcome, the twin has not shown what the mirror's URL holds. */
const ANSWERED: Reason[] = [
  'stored',
  'duplicate',
  'reached-by-redirect',
  'not-html',
  'noindex',
  'sitemap',
  'max-pages-per-host',
];

const agree = (site: SiteDocument): Review => ({ site: { ...site, agreed: site.closing }, next: 'never' });

/** Takes the next of the mapped URLs, and queues again those that their twin did not serve. */
async function walk(store: Store, site: SiteDocument): Promise<Review> {
  const { run, origin, closing } = site;
  const from = site.walk?.closing === closing ? site.walk?.after : undefined;
  const mapped = await mappedUrlsAfter(store, site, from, URLS_AT_ONCE);
  const after = mapped.at(-1)?._id;
  if (after === undefined) return agree(site);
  const twinIds = mapped.map(({ redirectTo = origin }) => urlId(run, new URL(redirectTo)));
  const answered = await idsWithReason(store, twinIds, ANSWERED);
  const unserved = mapped.filter((_, index) => !answered.has(twinIds[index] ?? ''));
  const unservedIds = unserved.map(({ _id }) => _id);
  await unmap(store, unservedIds);
  // If the mirror has pages where its twin has none, it is no mirror.
  const checks = unserved.slice(0, UNSERVED_CHECKS).map(({ url }) => pathOf(url));
  const woken = checks.length > 0 ? [site.host] : [];
  return { site: { ...site, checks, walk: { closing, after } }, next: 'now', woken };
}

export async function watchSplit(store: Store, site: SiteDocument): Promise<Review> {
  const queued = await unmap(store, await someMappedIds(store, site, URLS_AT_ONCE));
  return queued > 0 ? { site, next: 'now', woken: [site.host] } : agree(site);
}

const splitOff = (site: SiteDocument): Review => ({
  site: { ...site, role: 'split', group: undefined, checks: [] },
  next: 'now',
});

export async function watchMirror(store: Store, job: JobFacts, site: SiteDocument): Promise<Review> {
  const { run, host, origin, twin, checks } = site;
  const hosts = await loadHosts(store, twin ? [host, twin.host] : []);
  // The operator, or another job, has taken one of them out.
  if (!twin || [host, twin.host].some((name) => hosts.get(name)?.group?.id !== site.group)) return splitOff(site);

  if (checks.length > 0) {
    // A check may have been on its way to url-judge, to be mapped, when it was ordered.
    const overtaken = await unmap(
      store,
      checks.map((path) => idAt(run, origin, path)),
    );
    const findings = await compareSites(store, run, site, twin, checks);
    if (findings.some(({ result }) => result === 'waiting'))
      return { site, next: 'soon', woken: overtaken ? [host] : [] };
    const mismatch = findings.find(({ result }) => result === 'different');
    if (!mismatch) return { site: { ...site, checks: [] }, next: 'now' };
    await leaveGroup(store, host, twin.host, `${mismatch.path.slice(0, 300)} differs`);
    return splitOff(site);
  }

  const closing = site.closing !== site.agreed;
  const pages = await countPages(store, run, twin.host, MOST_PAGES_COUNTED);
  if (closing && pages === 0) return splitOff(site);
  const owed = checksOwed(site, pages, closing);
  if (owed > 0) {
    const checkedAt = { spot: pages, full: closing ? pages : site.checkedAt.full };
    return {
      site: { ...site, checkedAt, checks: await orderChecks(store, job, site, owed) },
      next: 'soon',
      woken: [host],
    };
  }
  return closing ? walk(store, site) : { site, next: 'later' };
}
