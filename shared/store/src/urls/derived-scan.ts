// All of a job's URLs, when the skipped ones have no documents. Many pages link to each, and there can be more of them
// than memory holds, so they are gathered in a temporary SQLite file, which is gone however the process ends.
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import type { LiveRun } from '../jobs/live-runs.ts';
import { skippedLinks } from './derived.ts';

const URLS_AT_ONCE = 500;

const CREATE = `
  PRAGMA journal_mode = OFF;
  PRAGMA cache_size = -32000;
  CREATE TABLE skipped (id TEXT PRIMARY KEY, precedence TEXT, entry TEXT);
  BEGIN`;

const ADD = `
  INSERT INTO skipped VALUES (?, ?, ?)
  ON CONFLICT DO UPDATE SET precedence = excluded.precedence, entry = excluded.entry
  WHERE excluded.precedence < precedence`;

/** The `stored` documents, and then one for each other URL that the job's rules have skipped. */
export async function* withDerivedUrls(
  store: Store,
  job: LiveRun,
  stored: AsyncIterable<UrlDocument[]>,
  signal?: AbortSignal,
): AsyncGenerator<UrlDocument[]> {
  const { DatabaseSync } = await import('node:sqlite');
  // An empty name asks for a temporary file.
  using scratch = new DatabaseSync('');
  scratch.exec(CREATE);
  const [add, remove] = [scratch.prepare(ADD), scratch.prepare('DELETE FROM skipped WHERE id = ?')];
  for await (const links of skippedLinks(store, job)) {
    signal?.throwIfAborted();
    for (const { entry, precedence } of links) add.run(entry._id, precedence, JSON.stringify(entry));
  }
  // In this order, a URL that gets its document while the job runs on is still listed exactly once.
  for await (const urls of stored) {
    for (const { _id } of urls) remove.run(_id);
    yield urls;
  }
  const next = scratch.prepare(`SELECT rowid, entry FROM skipped WHERE rowid > ? ORDER BY rowid LIMIT ${URLS_AT_ONCE}`);
  for (let rows = next.all(0); rows.length > 0; rows = next.all(Number(rows.at(-1)?.rowid))) {
    yield rows.map(({ entry }) => JSON.parse(String(entry)) as UrlDocument);
  }
}
