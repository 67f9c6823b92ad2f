// What a job that came through the API's `/v2` holds of its request, so that any replica can answer for it.
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { ownedBy } from './owners.ts';

export interface FirecrawlWebhook {
  url: string;
  headers?: Record<string, string> | undefined;
  /** As JSON, since MongoDB does not take every key. */
  metadata?: string | undefined;
  events: string[];
  secret?: string | undefined;
  /** When to look for events next. Absent once the last has been queued. */
  dueAt?: Date;
  /** How many of the job's pages had come at the last look. */
  pagesSeen?: number;
}

export interface FirecrawlMark {
  kind: 'scrape' | 'map' | 'crawl' | 'batch';
  /** The first URL that was asked for. */
  url: string;
  formats: string[];
  /** About the options that could not be honoured. */
  warnings: string[];
  webhook?: FirecrawlWebhook | undefined;
}

export type FirecrawlJob = JobDocument & { firecrawl: FirecrawlMark };

/** Oldest first. `announced` lets the index of unfinished jobs answer. */
export function activeCrawls(store: Store, owner: string | undefined, limit: number): Promise<FirecrawlJob[]> {
  const filter = { announced: false, state: { $in: ['running', 'paused'] as const }, 'firecrawl.kind': 'crawl' };
  return store.jobs.find<FirecrawlJob>({ ...filter, ...ownedBy(owner) }, { sort: { submittedAt: 1 }, limit }).toArray();
}

const DUE_AT = 'firecrawl.webhook.dueAt';

/** The job whose webhook has been due longest. No other caller gets it for `leaseMs`. */
export async function claimDueWebhook(store: Store, leaseMs: number): Promise<FirecrawlJob | null> {
  const now = Date.now();
  const job = await store.jobs.findOneAndUpdate(
    { [DUE_AT]: { $lte: new Date(now) } },
    { $set: { [DUE_AT]: new Date(now + leaseMs) } },
    { sort: { [DUE_AT]: 1 } },
  );
  return job as FirecrawlJob | null;
}

/** Without `dueAt` the webhook is not looked at again. */
export async function releaseWebhook(store: Store, run: string, pagesSeen: number, dueAt?: Date): Promise<void> {
  const seen = { 'firecrawl.webhook.pagesSeen': pagesSeen };
  await store.jobs.updateOne({ run }, dueAt ? { $set: { ...seen, [DUE_AT]: dueAt } } : { $unset: { [DUE_AT]: '' } });
}
