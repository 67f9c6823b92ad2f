// One look at a host that is on trial, is taken for a mirror, or has been split off.
import type { Store } from '@pentapod/store/connect';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { raiseRevision } from '@pentapod/store/jobs/revision';
import { saveSite } from '@pentapod/store/sites/sites';
import type { JobFacts } from '../jobs/job-facts.ts';
import { tryHost } from './trial.ts';
import { watchMirror, watchSplit, type Review } from './watch.ts';

const SOONEST_MS = 200;
const ROUTINE_MS = 15_000;

async function reviewTrial(store: Store, site: SiteDocument, mirrorWaitMs: number): Promise<Review> {
  const verdict = await tryHost(store, site);
  if (verdict.role === 'trial') {
    // Past its time the host is crawled as usual, and the verdict still saves what is left.
    const held = Date.now() - site.since.getTime() < mirrorWaitMs;
    return { site: { ...site, held }, next: held ? 'soon' : 'later', woken: verdict.hosts };
  }
  const free = { ...site, held: undefined };
  if (verdict.role === 'own') return { site: { ...free, role: 'own' }, next: 'never', woken: [site.host] };
  const { host, origin } = verdict.twin;
  const mirror = { role: 'mirror', twin: { host, origin }, group: verdict.group } as const;
  return { site: { ...free, ...mirror }, next: 'later', woken: [site.host] };
}

/** `delayMs` is the host's, which is not asked about more often than it can answer. */
export async function reviewSite(
  store: Store,
  job: JobFacts,
  before: SiteDocument,
  { delayMs, mirrorWaitMs }: { delayMs: number; mirrorWaitMs: number },
): Promise<{ site: SiteDocument; woken: string[] }> {
  const review = () => {
    if (before.role === 'trial') return reviewTrial(store, before, mirrorWaitMs);
    return before.role === 'mirror' ? watchMirror(store, job, before) : watchSplit(store, before);
  };
  const { site, next, woken = [] } = await review();
  const soonMs = Math.min(ROUTINE_MS, Math.max(SOONEST_MS, delayMs));
  const waitMs = { now: 0, soon: soonMs, later: ROUTINE_MS, never: undefined }[next];
  // A look at whether the job is over, if one is under way, has to start again.
  if (before.role !== 'trial' && woken.length > 0) await raiseRevision(store, job.run);
  await saveSite(store, { ...site, reviewAt: waitMs === undefined ? undefined : new Date(Date.now() + waitMs) });
  return { site, woken };
}
