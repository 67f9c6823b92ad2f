// The webhooks that a job's end calls for. They are queued before the end counts as announced, so no crash loses one.
import { countOfChanges } from '@pentapod/contracts/changes';
import type { WebhookEvent } from '@pentapod/contracts/jobs/webhook-spec';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { findChanges, reportedUrl } from '@pentapod/store/history/history';
import { statusOf } from '@pentapod/store/jobs/events';
import { queueDeliveries } from '@pentapod/store/webhooks/deliveries';

/** Standard Webhooks asks for bodies below 20 kB. */
const LISTED = { pages: 200, bytes: 16_000 };

/** As for the exit code of `crawl`, a job that finishes without a page has failed. */
const hasFailed = ({ state, counts }: JobDocument): boolean =>
  state === 'failed' || (state === 'finished' && counts.pages === 0);

async function firstChanges(store: Store, run: string): Promise<object[]> {
  let bytes = 0;
  return (await findChanges(store, run, LISTED.pages))
    .map((entry) => {
      const { capture, change, movedTo } = entry;
      return { url: reportedUrl(entry), capture: capture || undefined, change, movedTo };
    })
    .filter((page) => (bytes += Buffer.byteLength(JSON.stringify(page))) <= LISTED.bytes);
}

/** Safe to repeat. A job that a retry reopens ends again, and so sends them again. */
export async function queueWebhooks(store: Store, job: JobDocument): Promise<void> {
  const { webhook, refreshOf } = job.options;
  if (!webhook) return;
  const { url, secret, events } = webhook;
  const changes = job.changes && { since: refreshOf, ...job.changes };
  const facts = { ...statusOf(job), schedule: job.schedule?.name, changes };
  const happened: [WebhookEvent, object][] = [['job.finished', facts]];
  if (hasFailed(job)) happened.push(['job.failed', facts]);
  if (changes && countOfChanges(changes) > 0) {
    const pages = await firstChanges(store, job.run);
    happened.push(['job.changed', { ...facts, pages, complete: pages.length === countOfChanges(changes) }]);
  }
  const timestamp = job.finishedAt?.toISOString();
  const deliveries = happened
    .filter(([type]) => events?.includes(type) ?? true)
    .map(([type, data]) => {
      const body = JSON.stringify({ type, timestamp, data });
      return { key: `${type} ${timestamp}`, event: type, url, secret, body };
    });
  await queueDeliveries(store, job, deliveries);
}
