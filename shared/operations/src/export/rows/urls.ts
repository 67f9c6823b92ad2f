import { isDeparture } from '@pentapod/contracts/changes';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { findHistories } from '@pentapod/store/history/history';
import { findSelectedPages } from '@pentapod/store/results/pages';
import { scanUrls } from '@pentapod/store/results/urls';
import { idInRun } from '@pentapod/store/schema';
import { withDerivedUrls } from '@pentapod/store/urls/derived-scan';
import type { Source } from './index.ts';

async function withChanges({ store, run, job }: Source, urls: UrlDocument[]) {
  const ids = urls.map(({ _id }) => _id);
  const pages = await findSelectedPages(store, { run }, ids, ['change']);
  const changes = new Map(pages.map(({ _id, change }) => [_id, change]));
  const history = await findHistories(store, job.changes ? ids.map((id) => idInRun(run, id)) : []);
  return urls.map((url) => {
    const settled = history.get(idInRun(run, url._id))?.change;
    const departure = job.changes ? isDeparture(settled) && settled : url.reason === 'gone' && 'gone';
    return { ...url, change: departure || changes.get(url._id) };
  });
}

export async function* urlRows(source: Source, fields: string[]): AsyncGenerator<object> {
  const { store, job, changes, signal } = source;
  const stored = scanUrls(store, job);
  // A skipped URL is never a change.
  const derives = job.options.skippedUrls === 'derive' && !changes;
  for await (const urls of derives ? withDerivedUrls(store, job, stored, signal) : stored) {
    if (!changes && !fields.includes('change')) yield* urls;
    else
      yield* (await withChanges(source, urls)).filter(({ change }) => !changes || (change && change !== 'unchanged'));
  }
}
