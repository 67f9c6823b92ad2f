// After an update: going through a job's URLs, a batch at a time, and giving them the verdicts of the new options.
import { reasonsIn, stateOf, urlStates, verdict, type Reason } from '@pentapod/contracts/reasons';
import { hasRoles } from '@pentapod/contracts/roles';
import type { Seed } from '@pentapod/rules/intake/validate';
import { Revision, type Circumstances } from '@pentapod/rules/links/revision';
import { changeOfRole, type VerdictInRole } from '@pentapod/rules/links/roles';
import { candidateKeys, keysOfSeed, seedOfLink } from '@pentapod/rules/scope/scope';
import type { AnyBulkWriteOperation, Filter } from 'mongodb';
import { batchesOf } from '../batches.ts';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from './documents.ts';
import { isOnBudget, isQueuedPage } from '../history/on-budget.ts';
import { isAtVersion } from '../jobs/update.ts';
import { URLS_BY_REASON } from '../schema.ts';
import { ScopeIndex } from '../seeds/scopes.ts';
import { WITH_LINKS } from './derived.ts';
import { inRole, promoteUrls, type Promotion } from './roles.ts';
import { objectionsOfReferrers } from './stored-links.ts';

/** Judging a batch keeps the scheduler from all else, so it is small. */
const URLS_AT_ONCE = 1000;
/** A judge does nothing else until it has gone through the links of this many pages. */
const SOURCES_AT_ONCE = 100;

export interface RevisedUrl<Url = UrlDocument> {
  /** As it was read. If it has changed since, nothing is written. */
  stored: Url;
  to: VerdictInRole & { seed?: string };
}

export interface RevisedBatch {
  revised: RevisedUrl[];
  /** Checks and assets that are now to be crawled. */
  promoted: Promotion[];
}

const differs = ({ stored, to }: RevisedUrl): boolean =>
  (['reason', 'detail', 'role', 'notCrawled'] as const).some((field) => stored[field] !== to[field]);

/** Works out the new verdicts, and writes nothing. */
export class UrlReview {
  readonly #store: Store;
  readonly #job: JobDocument;
  readonly #revision: Revision;
  readonly #scopes: ScopeIndex;
  readonly #unsavedScope: Set<string>;

  /** `unsavedSeeds` count for the scope as if they had been stored. */
  constructor(store: Store, job: JobDocument, unsavedSeeds: Seed[] = []) {
    this.#store = store;
    this.#job = job;
    this.#revision = new Revision(job.options, job.submittedOptions ?? job.options);
    this.#scopes = new ScopeIndex(store);
    this.#unsavedScope = new Set(unsavedSeeds.flatMap(({ url }) => keysOfSeed(new URL(url), job.options.scope)));
  }

  /** One batch for each read, so that even a long stretch without a change can be interrupted. */
  async *batches(reasons: Reason[]): AsyncGenerator<RevisedBatch> {
    for (const reason of reasons) {
      for await (const urls of this.#read({ reason })) {
        const revised = stateOf(reason) === 'pending' ? this.#revision.unwantedOf(urls) : await this.ofSkipped(urls);
        yield { revised, promoted: [] };
      }
    }
    const skips = reasons.filter((reason) => stateOf(reason) === 'skipped');
    if (skips.length === 0 || !hasRoles(this.#job.options)) return;
    for await (const urls of this.#read({ reason: { $in: reasonsIn(...urlStates) }, notCrawled: { $in: skips } }))
      yield { revised: [], promoted: await this.#promotions(urls) };
  }

  async ofSkipped(urls: UrlDocument[]): Promise<RevisedUrl[]> {
    const { scope } = this.#job.options;
    const verdicts = (await this.#withCircumstances(urls)).map(({ stored, match, ...circumstances }) => {
      const seed = seedOfLink(match, stored.seed, scope);
      return { stored, to: { ...this.#revision.ofSkipped(stored, circumstances), seed } };
    });
    return verdicts.filter(differs);
  }

  #read(filter: Filter<UrlDocument>): AsyncGenerator<UrlDocument[]> {
    const options = { hint: URLS_BY_REASON, batchSize: URLS_AT_ONCE, projection: { response: 0, detour: 0 } };
    return batchesOf(this.#store.urls.find({ run: this.#job.run, ...filter }, options));
  }

  async #promotions(urls: UrlDocument[]): Promise<Promotion[]> {
    return (await this.#withCircumstances(urls)).flatMap(({ stored, ...circumstances }) => {
      if (stateOf(stored.reason) === 'skipped' || !this.#revision.isWantedAsPage(stored, circumstances)) return [];
      const change = changeOfRole({ ...stored, notCrawled: undefined }, undefined, this.#job.options);
      return change ? { ...change, known: stored, entry: { ...stored, role: undefined, nesting: undefined } } : [];
    });
  }

  async #withCircumstances(urls: UrlDocument[]) {
    const job = this.#job;
    const parsed = urls.map(({ url }) => new URL(url));
    const [matches, objectionTo] = await Promise.all([
      this.#scopes.match(job, parsed),
      objectionsOfReferrers(this.#store, job, urls),
    ]);
    const gainsScope = parsed.map(
      (url) =>
        this.#unsavedScope.size > 0 && candidateKeys(url, job.options.scope).some((key) => this.#unsavedScope.has(key)),
    );
    return urls.map((stored, index) => {
      const match = matches[index];
      const isInSeedScope = match !== undefined || gainsScope[index] === true;
      return { stored, match, ...({ isInSeedScope, objection: objectionTo(stored) } satisfies Circumstances) };
    });
  }
}

export type RevisedEntry = RevisedUrl<Pick<UrlDocument, '_id' | 'reason' | 'role' | 'depth'>>;

export async function saveRevisions(store: Store, revisions: RevisedEntry[]): Promise<void> {
  const alike = Map.groupBy(revisions, ({ stored: { reason, role, depth }, to }) =>
    JSON.stringify([reason, role, depth, to]),
  );
  const updates = [...alike.values()].flatMap((group): AnyBulkWriteOperation<UrlDocument>[] =>
    group.slice(0, 1).map(({ stored: { reason, role, depth }, to }) => {
      const absent = (['detail', 'role', 'notCrawled'] as const).filter((field) => to[field] === undefined);
      const outdated = to.reason === reason ? absent : [...absent, 'nextAttemptAt', 'detour'];
      return {
        updateMany: {
          filter: { _id: { $in: group.map(({ stored }) => stored._id) }, reason, depth, ...inRole(role) },
          update: {
            $set: { ...to, ...verdict(to.reason) },
            $unset: Object.fromEntries(outdated.map((field) => [field, ''])),
          },
          hint: { _id: 1 },
        },
      };
    }),
  );
  if (updates.length > 0) await store.urls.bulkWrite(updates, { ordered: false });
}

/** In a schedule's run on a budget, a page that comes back has to be chosen like any other. */
const waitingForBudget = ({ stored, to }: RevisedUrl): RevisedUrl =>
  isQueuedPage({ ...to, sitemap: stored.sitemap }) ? { stored, to: { ...to, reason: 'not-due' } } : { stored, to };

/** Gives the URLs their new verdicts, but for the `spared` ones. Yields each batch's new reasons. It can be repeated. */
export async function* reviewUrls(store: Store, job: JobDocument, spared: Set<string>): AsyncGenerator<Reason[]> {
  for await (const batch of new UrlReview(store, job).batches(job.pendingUpdate?.reasons ?? [])) {
    const revised = batch.revised
      .filter(({ stored }) => !spared.has(stored._id))
      .map((url) => (isOnBudget(job) ? waitingForBudget(url) : url));
    // A scheduler that was replaced while it read must not undo what its successor has done since.
    if (revised.length + batch.promoted.length > 0 && !(await isAtVersion(store, job))) return;
    await saveRevisions(store, revised);
    if (batch.promoted.length > 0) await promoteUrls(store, batch.promoted);
    yield revised.flatMap(({ stored, to }) => (stored.reason === to.reason ? [] : to.reason));
  }
}

/** Marks a batch of the run's fetched URLs at each step, to have url-judge go through their stored links again. */
export async function* markForRejudging(store: Store, job: JobDocument): AsyncGenerator<Reason[]> {
  const options = { projection: { _id: 1 }, hint: URLS_BY_REASON, batchSize: SOURCES_AT_ONCE };
  for await (const urls of batchesOf(store.urls.find({ run: job.run, reason: { $in: WITH_LINKS } }, options))) {
    if (!(await isAtVersion(store, job))) return;
    await store.urls.updateMany({ _id: { $in: urls.map(({ _id }) => _id) } }, { $set: { rejudge: true } });
    yield [];
  }
}
