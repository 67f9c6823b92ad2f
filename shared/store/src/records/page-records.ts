// Applies a job's rules to its stored pages, and stores what they yield.
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Rule } from '@pentapod/contracts/jobs/extract-spec';
import type { RowAddress } from '@pentapod/contracts/pages';
import { FORMAT } from '@pentapod/contracts/version';
import type { Document } from '@pentapod/documents/document';
import { applyRules, failure, type Outcome, type Row } from '@pentapod/documents/extract/apply-rules';
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { RecordDocument } from './documents.ts';
import { loadDocument } from '../pages/bodies.ts';
import { parentsOf } from './parents.ts';
import { recordId, saveExtractions, urlIdOfPage, type PageRecords } from './records.ts';

export interface Task {
  run: string;
  rules: Rule[];
  /** Whether a page may be the detail page of another's row. */
  hasParents: boolean;
}

export interface StoredPage {
  page: PageDocument;
  /** What the rules gave, if they have been applied. Otherwise the page's body is read from the store. */
  outcome?: Outcome | undefined;
}

export const taskOf = (run: string, rules: Rule[], maxDepth: number | undefined): Task => ({
  run,
  rules,
  hasParents: maxDepth !== 0 && rules.some(({ rows }) => rows !== undefined),
});

export const digestOfRules = (rules: Rule[]): string => hash('sha256', JSON.stringify(rules), 'base64url').slice(0, 11);

export const outcomeOf = ({ run, rules, hasParents }: Task, document: Document): Outcome =>
  applyRules(rules, document, { run: hasParents ? run : undefined });

async function outcomeOfStored(store: Store, task: Task, page: PageDocument): Promise<Outcome> {
  const document = await loadDocument(store, page);
  return document ? outcomeOf(task, document) : failure(new Error('the body is missing'));
}

function recordsOf(page: PageDocument, rows: Row[], parent: RowAddress | null): RecordDocument[] {
  const { run, job, url, capture, seed } = page;
  const urlId = urlIdOfPage(page._id);
  const common = { v: FORMAT, run, job, page: page._id, urlId, url, capture, parent, seed };
  return rows.map((row, position) => ({ _id: recordId(run, urlId, capture, position), ...common, ...row }));
}

/** Writes nothing. The rows that the pages were reached from must be stored already. */
export async function* extractPages(
  store: Store,
  task: Task,
  pages: StoredPage[],
): AsyncGenerator<PageRecords & Pick<Outcome, 'characters'>> {
  const digest = digestOfRules(task.rules);
  const parents = await parentsOf(store, task.run, task.hasParents ? pages.map(({ page }) => page) : []);
  for (const stored of pages) {
    const { page } = stored;
    const {
      rows,
      characters,
      followed: _followed,
      ...outcome
    } = stored.outcome ?? (await outcomeOfStored(store, task, page));
    const records = recordsOf(page, rows, page.parent ?? parents.get(page._id) ?? null);
    yield { page, records, characters, extraction: { digest, records: records.length, ...outcome } };
    // A page may take seconds, and the broker's heartbeats must go on.
    await setImmediate();
  }
}

/** How much is held before it is written. */
const FLUSH_RECORDS = 2000;
const FLUSH_CHARACTERS = 4_000_000;

/** Can be repeated: the same page and rules give the same records under the same ids. */
export async function storeRecords(store: Store, task: Task, pages: StoredPage[]): Promise<void> {
  let held: PageRecords[] = [];
  let [records, characters] = [0, 0];
  for await (const extracted of extractPages(store, task, pages)) {
    held.push(extracted);
    records += extracted.records.length;
    characters += extracted.characters;
    if (records < FLUSH_RECORDS && characters < FLUSH_CHARACTERS) continue;
    await saveExtractions(store, held);
    [held, records, characters] = [[], 0, 0];
  }
  await saveExtractions(store, held);
}
