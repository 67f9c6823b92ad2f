// Seeds that an update gives to a job which has started, and so may have met their URLs already.
import { pageReasons, reasonsIn, verdict, type Reason } from '@pentapod/contracts/reasons';
import { isPage } from '@pentapod/contracts/roles';
import { changeOfRole } from '@pentapod/rules/links/roles';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { isAtVersion } from '../jobs/update.ts';
import { findKnownNow } from '../urls/links.ts';
import { promoteUrls } from '../urls/roles.ts';
import { saveSeeds } from './seeds.ts';

/** Each takes several writes. */
const SEEDS_AT_ONCE = 500;

/** These would befall a seed too. */
const SKIPS_OF_SEEDS: Reason[] = ['mirror', 'robots-disallowed', 'robots-too-complex', 'address-refused', 'blocked'];
const WITHOUT_RULES = reasonsIn('skipped').filter((reason) => !SKIPS_OF_SEEDS.includes(reason));

/** A check or an asset becomes a page. */
async function promoteToPages(store: Store, { options }: JobDocument, seeds: UrlDocument[]): Promise<void> {
  const ids = seeds.map(({ _id }) => _id);
  const stored = await findKnownNow(store, ids);
  const promotions = seeds.flatMap((entry) => {
    const known = stored.get(entry._id);
    const change =
      known && !isPage(known.role) && changeOfRole({ ...known, notCrawled: undefined }, undefined, options);
    return change ? { ...change, known, entry } : [];
  });
  if (promotions.length > 0) await promoteUrls(store, promotions);
}

/** A URL that a rule has skipped is queued. One that was fetched passes its new depth on to its links. */
async function makeSeedsOf(store: Store, { options }: JobDocument, seeds: UrlDocument[]): Promise<void> {
  const steps = seeds.flatMap(({ _id, url, depth, rank, seed, referrer, despite }) => {
    const asSeed = { depth, rank, seed, referrer, despite };
    const queue = {
      filter: { _id, reason: { $in: WITHOUT_RULES } },
      update: { $set: { url, ...verdict('queued') }, $unset: { detail: '', wantedAs: '', hops: '' } as const },
    };
    const passOn = {
      filter: { _id, depth: { $gt: 0 }, reason: { $in: [...pageReasons, 'redirect', 'noindex'] satisfies Reason[] } },
      update: { $set: { ...asSeed, rejudge: true as const } },
    };
    const all = { filter: { _id }, update: { $set: asSeed } };
    return (options.maxDepth === undefined ? [queue, all] : [queue, passOn, all]).map((updateOne) => ({ updateOne }));
  });
  await store.urls.bulkWrite(steps, { ordered: true });
}

/** Stores the seeds of the job's pending update. It can be repeated. */
export async function saveAddedSeeds(store: Store, job: JobDocument): Promise<void> {
  const seeds = job.pendingUpdate?.seeds ?? [];
  const savedBefore = (job.addedSeeds ?? 0) - seeds.length;
  for (let start = 0; start < seeds.length; start += SEEDS_AT_ONCE) {
    const chunk = seeds.slice(start, start + SEEDS_AT_ONCE);
    if (!(await isAtVersion(store, job))) return;
    const { urls } = await saveSeeds(store, job, chunk, { part: job.partCount, offset: savedBefore + start });
    const asAdded = urls.map((url, index) => ({ ...url, despite: chunk[index]?.despite }));
    await makeSeedsOf(store, job, asAdded);
    await promoteToPages(store, job, asAdded);
  }
}
