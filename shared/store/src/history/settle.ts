// Before a refresh ends, it writes down what it found of each page, and takes over the earlier bodies that it or a later
// job may need. From then on it needs no other job. All of this can be repeated, and is after a retry.
import { isDeparture, NO_CHANGES, sawLittle, type ChangeCounts, type RecordCounts } from '@pentapod/contracts/changes';
import { pageReasons } from '@pentapod/contracts/reasons';
import { FORMAT } from '@pentapod/contracts/version';
import type { AnyBulkWriteOperation } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { notBeingDeleted } from '../jobs/long-operations.ts';
import { keepBodies } from '../pages/kept-bodies.ts';
import { dropUnusedShares } from '../pages/shares.ts';
import { scan, scanById } from '../results/scan.ts';
import { findUrls } from '../results/urls.ts';
import { idsOfRun } from '../schema.ts';
import { rememberNewLinks } from './budget.ts';
import { departureOf, wasLeftOut } from './departures.ts';
import { BRIEF, historyId, historyOf, pageIdIn, type HistoryDocument } from './history.ts';
import { earlierRuns, inheritHistory } from './inherit.ts';
import { isOnBudget } from './on-budget.ts';

type Write = AnyBulkWriteOperation<HistoryDocument>;

const NO_RECORDS: RecordCounts = { new: 0, changed: 0, gone: 0, fields: [] };
const PAGE_FIELDS = ['url', 'capture', 'depth', 'seed', 'referrer', 'status', 'change', 'recordChanges'];

async function write(store: Store, writes: Write[]): Promise<void> {
  if (writes.length > 0) await historyOf(store).bulkWrite(writes, { ordered: false });
}

function notePage(run: string, page: PageDocument): Write {
  const { url, capture, depth, seed, referrer, status, change, extraction } = page;
  const records = change === 'new' ? extraction && { ...NO_RECORDS, new: extraction.records } : page.recordChanges;
  return {
    updateOne: {
      filter: { _id: historyId(run, url, capture) },
      update: {
        $set: { url, change, page: page._id, status, records },
        $setOnInsert: { v: FORMAT, run, capture, depth, seed, referrer },
        $unset: { reason: '', movedTo: '', ...(change !== 'changed' && { last: '' }) },
      },
      upsert: true,
    },
  };
}

async function notePages(store: Store, run: string): Promise<void> {
  const projection = Object.fromEntries([...PAGE_FIELDS, 'extraction.records'].map((field) => [field, 1]));
  for await (const pages of scan(store, store.pages, { run, change: { $exists: true } }, { projection })) {
    await write(
      store,
      pages.map((page) => notePage(run, page)),
    );
  }
}

/** The ids of the URL that last gave the page, and of the one that was asked for. Mostly they are the same. */
const urlIdsOf = (run: string, { url, last }: HistoryDocument) => [pageIdIn(run, last?.url ?? url), pageIdIn(run, url)];

function findingOf(job: JobDocument, entry: HistoryDocument, urls: Map<string, UrlDocument>) {
  const ids = urlIdsOf(job.run, entry);
  const [own, asked] = ids.map((id) => urls.get(id));
  const outcome = (own?.reason === 'reached-by-redirect' ? undefined : own) ?? asked;
  // A job that was stopped early had yet to come to it.
  if (!outcome) return { reason: job.startedAt ? undefined : ('cancelled' as const) };
  const { reason, status, redirectTo, detail, notCrawled } = outcome;
  const hasFewerCaptures = entry.capture > 0 && pageReasons.includes(reason) && !detail;
  const departure =
    departureOf(outcome, (url) => pageIdIn(job.run, url) === ids[0]) ?? (hasFewerCaptures ? 'gone' : undefined);
  // An earlier release has ended the job, and reported only what has the reason `gone`. The next job reports the rest.
  const isReported = departure && entry.last && (!job.finishedAt || reason === 'gone');
  // A URL that was only checked, or stored as an asset, says why it was not crawled as a page.
  if (!isReported) return { reason: (!departure && notCrawled) || reason, status };
  const records = job.options.extract && { ...NO_RECORDS, gone: entry.last?.records ?? 0 };
  return { change: departure, reason, status, movedTo: departure === 'moved' ? redirectTo : undefined, records };
}

/** Adds the findings to the entries too. A change that has been reported is never taken back. */
async function noteMissing(store: Store, job: JobDocument, entries: HistoryDocument[]): Promise<void> {
  const missing = entries.filter(({ change }) => !change);
  if (missing.length === 0) return;
  const urls = await findUrls(store, [...new Set(missing.flatMap((entry) => urlIdsOf(job.run, entry)))]);
  const byId = new Map(urls.map((url) => [url._id, url]));
  const writes = missing.flatMap((entry): Write[] => {
    const finding = findingOf(job, entry, byId);
    Object.assign(entry, finding);
    return finding.reason ? [{ updateOne: { filter: { _id: entry._id }, update: { $set: finding } } }] : [];
  });
  await write(store, writes);
}

async function keepEarlierBodies(store: Store, run: string, entries: HistoryDocument[]): Promise<void> {
  const borrowed = entries.flatMap(({ _id, last }) => (last && last.run !== run ? { _id, last } : []));
  if (borrowed.length === 0) return;
  const kept = await keepBodies(
    store,
    run,
    borrowed.map(({ last }) => last),
  );
  const writes = borrowed.map(({ _id, last }): Write => {
    // Should a body be lost, its page is not asked for conditionally, as a 304 would be of no use.
    const fields = { 'last.run': run, ...(!kept.has(last.contentHash) && { 'last.headers': [] }) };
    return { updateOne: { filter: { _id, last: { $exists: true } }, update: { $set: fields } } };
  });
  await write(store, writes);
}

function addUp(counts: ChangeCounts, { change, last, reason, records }: HistoryDocument): void {
  if (change) counts[change]++;
  else if (last) counts[wasLeftOut(reason) ? 'skipped' : 'unseen']++;
  const sums = counts.records;
  if (!sums || !records) return;
  for (const kind of ['new', 'changed', 'gone'] as const) sums[kind] += records[kind];
  if (!isDeparture(change)) sums.fields = [...new Set([...sums.fields, ...records.fields])];
}

export async function settleHistory(store: Store, job: JobDocument): Promise<ChangeCounts> {
  const { run } = job;
  // It was cancelled while it was being taken in, or an earlier release took it in.
  if (!job.hasHistory) await inheritHistory(store, job, await earlierRuns(store, job));
  await notePages(store, run);
  if (isOnBudget(job)) await rememberNewLinks(store, run);
  const counts = { ...NO_CHANGES, records: job.options.extract && { ...NO_RECORDS } };
  for await (const entries of scanById(store, historyOf(store), idsOfRun(run), BRIEF)) {
    await noteMissing(store, job, entries);
    await keepEarlierBodies(store, run, entries);
    for (const entry of entries) addUp(counts, entry);
  }
  // Only the first time is the job before sure to hold these bodies too, so that none is left without a holder.
  // After a bad night they all stay, for the assets that the next run will want.
  if (job.schedule && !job.changes && !sawLittle(counts)) await dropUnusedShares(store, run);
  return counts;
}

/** Before a run is deleted: its refreshes that an earlier release ended still rely on it for the pages that they missed. */
export async function settleRefreshesOf(store: Store, run: string): Promise<void> {
  const unsettled = { previousRun: run, finishedAt: { $ne: null }, changes: { $exists: false }, ...notBeingDeleted };
  for (const job of await store.jobs.find(unsettled).toArray())
    await store.jobs.updateOne({ run: job.run }, { $set: { changes: await settleHistory(store, job) } });
}
