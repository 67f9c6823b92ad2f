import { formatCount } from '@pentapod/contracts/format-count';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import type { JobUpdate, UpdatePreview } from '@pentapod/contracts/jobs/update';
import { stateOf, type Reason } from '@pentapod/contracts/reasons';
import { reviewAfter, updateRefusal, type UpdatePlan, type UpdateRequest } from '@pentapod/rules/intake/update';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { reportOfUpdate, statusOf } from '@pentapod/store/jobs/events';
import { hasStopped } from '@pentapod/store/jobs/transitions';
import { planUpdateOf, requestUpdate } from '@pentapod/store/jobs/update';
import { skippedLinks } from '@pentapod/store/urls/derived';
import { findKnownNow } from '@pentapod/store/urls/links';
import { UrlReview, type RevisedBatch } from '@pentapod/store/urls/review';
import { checkGrants } from '../callers/grants.ts';
import { inTurn, pageAllowance } from '../callers/quotas.ts';
import type { Caller, Context, Options } from '../context.ts';
import { awaitScheduler } from './control.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { currentStatus } from './status.ts';

const SAMPLE_SIZE = 10;
/** Many pages link to each derived URL, so a preview has to remember those that it has counted. */
const MAX_DERIVED_URLS = 500_000;
const LONGEST_WAIT_MS = 10_000;

export type JobUpdateRequest = JobRequest & UpdateRequest;

export interface UpdateResult {
  status: JobStatus;
  options: JobOptions;
  /** Absent if the job was already as the update would have it. */
  update: JobUpdate | undefined;
}

/** A key may always make a job do less. To make it do more, it needs what it would need to submit that job. */
async function checkRights(store: Store, caller: Caller, job: JobDocument, plan: UpdatePlan): Promise<void> {
  const { maxPages = Infinity } = plan.options;
  if (plan.seeds.length > 0) checkGrants(caller, plan.options, plan.seeds);
  if (maxPages <= (job.options.maxPages ?? Infinity)) return;
  const allowance = await pageAllowance(store, caller, job.run);
  if (maxPages <= allowance) return;
  const message = `can be at most ${formatCount(allowance)}, which is what this key's quota of pages leaves`;
  throw updateRefusal([{ field: 'maxPages', message }]);
}

/** Refuses as `updateJob` would, and changes nothing. */
export async function checkUpdate(context: Context, request: JobUpdateRequest) {
  const { store, job } = await requestedJob(context, request);
  const plan = await planUpdateOf(store, job, request);
  await checkRights(store, context.caller, job, plan);
  return { store, job, plan };
}

/** Changes a running or paused job. Its URLs are then seen to by the scheduler, even if the caller goes away. */
export async function updateJob(context: Context, request: JobUpdateRequest): Promise<UpdateResult> {
  const { store, job } = await requestedJob(context, request);
  const { job: updated, update } = await inTurn(store, context.caller, () =>
    requestUpdate(store, job._id, request, {
      by: context.caller.name,
      check: (current, plan) => checkRights(store, context.caller, current, plan),
    }),
  );
  return { status: statusOf(updated), options: updated.options, update: update && reportOfUpdate(update) };
}

/** A running job always has URLs on their way, so there the first look at all the others is enough. */
const showsInCounts = ({ state, pendingUpdate }: JobDocument): boolean =>
  !pendingUpdate || hasStopped(state) || (state === 'running' && !pendingUpdate.links && !!pendingUpdate.reviewed);

/** Waits some seconds for a job's updates to show in its counts, as long as a scheduler is there to see to it. */
export async function awaitUpdated(
  context: Context,
  request: JobRequest,
  { signal }: Options = {},
): Promise<{ status: JobStatus; isApplied: boolean }> {
  const { store, job } = await requestedJob(context, request);
  const until = Date.now() + LONGEST_WAIT_MS;
  const current = await awaitScheduler(store, job, (seen) => showsInCounts(seen) || Date.now() > until, signal);
  return { status: await currentStatus(store, current), isApplied: showsInCounts(current) };
}

/** Under `skippedUrls: derive`: the skipped links without a document that would be queued, each once. */
async function* derivedBatches(
  store: Store,
  job: JobDocument,
  review: UrlReview,
  reasons: Reason[],
  seen: Set<string>,
) {
  for await (const links of skippedLinks(store, job)) {
    const concerned = links
      .map(({ entry }) => entry)
      .filter(({ _id, reason }) => reasons.includes(reason) && !seen.has(_id));
    const queued = (await review.ofSkipped(concerned)).filter(({ to }) => to.reason === 'queued');
    const byId = new Map(queued.map((each) => [each.stored._id, each]));
    const known = await findKnownNow(store, [...byId.keys()]);
    for (const id of byId.keys()) seen.add(id);
    yield { revised: [...byId.values()].filter(({ stored }) => !known.has(stored._id)), promoted: [] };
  }
}

function tally({ skipped, queued }: UpdatePreview, { revised, promoted }: RevisedBatch): void {
  function add(affected: UpdatePreview['queued'], url: string, reason: Reason): void {
    if (affected.count++ < SAMPLE_SIZE) affected.sample.push({ url, reason });
  }
  for (const { stored, to } of revised) {
    if (stateOf(stored.reason) === 'pending') add(skipped, stored.url, to.notCrawled ?? to.reason);
    else if (to.reason === 'queued') add(queued, stored.url, stored.reason);
  }
  for (const { entry, known } of promoted) add(queued, entry.url, known.notCrawled ?? known.reason);
}

/** What an update would do to the URLs that the job knows now. It reads all that may be concerned, and changes nothing. */
export async function previewUpdate(
  context: Context,
  { timeLimitMs = Infinity, ...request }: JobUpdateRequest & { timeLimitMs?: number },
  { signal, onProgress }: Options<UpdatePreview> = {},
): Promise<UpdatePreview> {
  const until = Date.now() + timeLimitMs;
  const { store, job, plan } = await checkUpdate(context, request);
  const { options, changes, seeds } = plan;
  const { reasons, links } = reviewAfter(job.options, plan);
  const review = new UrlReview(
    store,
    { ...job, options, submittedOptions: job.submittedOptions ?? job.options },
    seeds,
  );
  const derived = new Set<string>();
  async function* batches(): AsyncGenerator<RevisedBatch> {
    yield* review.batches(reasons);
    if (links && options.skippedUrls === 'derive') yield* derivedBatches(store, job, review, reasons, derived);
  }

  const none = () => ({ count: 0, sample: [] });
  const preview: UpdatePreview = { changes, seeds: seeds.length, skipped: none(), queued: none(), complete: false };
  for await (const batch of batches()) {
    signal?.throwIfAborted();
    tally(preview, batch);
    if (Date.now() > until || derived.size > MAX_DERIVED_URLS) return preview;
    onProgress?.(preview);
  }
  return { ...preview, complete: true };
}
