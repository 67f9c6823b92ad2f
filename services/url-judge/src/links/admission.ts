// Stores the links that a run has not seen, each with its reason, and revises the URLs that it has.
import { stateOf, type Reason } from '@pentapod/contracts/reasons';
import { hasRoles, isPage } from '@pentapod/contracts/roles';
import { hostOf } from '@pentapod/contracts/url-identity';
import { isDerivable } from '@pentapod/rules/links/derived';
import { asksForPage, merged, outlinksOf, type LinkSource, type ParsedOutlink } from '@pentapod/rules/links/outlinks';
import { isRefusedAsSpelled, OBJECTIONS, OF_THE_SPELLING } from '@pentapod/rules/links/verdicts';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '@pentapod/store/connect';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { heldForBudget, isOnBudget } from '@pentapod/store/history/on-budget';
import type { LiveRun } from '@pentapod/store/jobs/live-runs';
import { UrlEntries } from '@pentapod/store/urls/entries';
import { lowerDepths, raiseScores, replaceUrls, type Known } from '@pentapod/store/urls/links';
import { listedParts } from '@pentapod/store/urls/stored-links';
import { stage } from '../metrics.ts';
import { fingerprintOf, type SeenCheck, type Stored } from '../seen/seen-check.ts';
import { Adoption } from './adoption.ts';
import { mergedSpelling, type ObstacleLog } from './obstacles.ts';
import { promote } from './promotion.ts';

export type Sources = Iterable<LinkSource> | AsyncIterable<LinkSource>;

export interface Admitted {
  /** Hosts that may have gained a queued URL. */
  hosts: Set<string>;
  /** Whether any URL has a shorter path, or a new role, to pass on. */
  lowered: boolean;
}

/** An outlink to a URL that has a document. */
interface Repeat {
  outlink: ParsedOutlink;
  known: Known;
}

/** A batch of new links is held in memory at a few kilobytes each, plus twice its text. */
const BATCH_LINKS = 2000;
const BATCH_CHARACTERS = 2_000_000;

const REVISABLE = [...OBJECTIONS, ...OF_THE_SPELLING];
/** What may have become of a sitemap that was first met as an ordinary link. */
const UNREAD: Reason[] = [...OBJECTIONS, 'queued', 'not-html', 'out-of-scope', 'not-included', 'too-deep'];

/** Whether the outlink calls for a new verdict on a URL that has one. */
function reopens({ outlink: { kind, url, isAdopted }, known }: Repeat): boolean {
  if (isAdopted && known.reason === 'not-included') return true;
  if (kind === 'sitemap') return !known.sitemap && UNREAD.includes(known.reason);
  return OBJECTIONS.includes(known.reason) || (OF_THE_SPELLING.includes(known.reason) && url.href !== known.url);
}

function noteHosts(urls: UrlDocument[], { hosts }: Admitted): void {
  for (const { host, reason } of urls) if (reason === 'queued') hosts.add(host);
}

export class Admission {
  readonly #store: Store;
  readonly #seen: SeenCheck;
  readonly #obstacles: ObstacleLog;
  readonly #entries: UrlEntries;
  readonly #adoption: Adoption;

  constructor(store: Store, seen: SeenCheck, obstacles: ObstacleLog) {
    this.#store = store;
    this.#seen = seen;
    this.#obstacles = obstacles;
    this.#entries = new UrlEntries(store);
    this.#adoption = new Adoption(store, this.#entries);
  }

  async admit(job: LiveRun, sources: Sources): Promise<Admitted> {
    const admitted = { hosts: new Set<string>(), lowered: false };
    const raisesScores = this.#entries.compiled(job).order.merge !== undefined;
    for await (const batch of this.#uncached(job, this.#expanded(job, sources, admitted))) {
      const queued = await stage.track(batch.size, async () =>
        this.#recordByRole(job, await this.#notDerived(job, [...batch.values()]), admitted),
      );
      for (const [fingerprint, { id, depth, objection }] of batch) {
        // The next link to such a URL has something to add, so it must get past the cache.
        const isOpen = objection !== undefined || (raisesScores && queued.has(id));
        if (!isOpen) this.#seen.remember(fingerprint, depth);
      }
    }
    return admitted;
  }

  /** Each source, after it has widened the scope if it does, and then the parts of its list. */
  async *#expanded(job: LiveRun, sources: Sources, admitted: Admitted): AsyncGenerator<LinkSource> {
    for await (const source of sources) {
      for (const host of await this.#adoption.adoptTarget(job, source)) admitted.hosts.add(host);
      yield source;
      if (source.listedUnder) yield* listedParts(this.#store, job.run, source);
    }
  }

  /** Batches of the outlinks that the cache does not know, by fingerprint. */
  async *#uncached(job: LiveRun, sources: Sources): AsyncGenerator<Map<string, ParsedOutlink>> {
    const { run, options } = job;
    const { order } = this.#entries.compiled(job);
    let batch = new Map<string, ParsedOutlink>();
    let [checks, misses, characters] = [0, 0, 0];
    for await (const source of sources) {
      for (const outlink of outlinksOf(source, options, order)) {
        checks++;
        const fingerprint = fingerprintOf(job, outlink);
        // Another URL may have redirected to the same place before the seed did.
        const cachedDepth = outlink.isAdopted ? undefined : this.#seen.cachedDepth(fingerprint);
        if (cachedDepth !== undefined && (options.maxDepth === undefined || cachedDepth <= outlink.depth)) continue;
        const earlier = batch.get(fingerprint);
        const url = earlier?.url ?? URL.parse(outlink.link);
        if (!url) continue;
        const parsed = Object.assign(outlink, { url, id: earlier?.id ?? urlId(run, url) });
        batch.set(fingerprint, earlier ? merged(earlier, parsed, order) : parsed);
        if (earlier) continue;
        misses++;
        characters += outlink.link.length + source.url.length + source.seed.length;
        if (batch.size < BATCH_LINKS && characters < BATCH_CHARACTERS) continue;
        yield batch;
        [batch, characters] = [new Map<string, ParsedOutlink>(), 0];
      }
    }
    this.#seen.countCacheChecks(checks - misses, misses);
    if (batch.size > 0) yield batch;
  }

  /** Those that get a document. Under `skippedUrls: derive` the others are not even looked up. */
  async #notDerived(job: LiveRun, outlinks: ParsedOutlink[]): Promise<ParsedOutlink[]> {
    if (job.options.skippedUrls !== 'derive') return outlinks;
    const entries = await this.#entries.of(job, outlinks);
    return outlinks.filter((outlink, index) => !isDerivable(outlink, entries[index]?.reason ?? 'queued', job.options));
  }

  /** One outlink for each URL. A spelling that the rules refuse gives way to one that they do not. */
  #byId(job: LiveRun, spellings: ParsedOutlink[]): Map<string, ParsedOutlink> {
    const { rules, order } = this.#entries.compiled(job);
    const outlinks = new Map<string, ParsedOutlink>();
    for (const outlink of spellings) {
      const earlier = outlinks.get(outlink.id);
      if (!earlier || isRefusedAsSpelled(earlier, rules)) outlinks.set(outlink.id, outlink);
      else if (!isRefusedAsSpelled(outlink, rules)) outlinks.set(outlink.id, merged(earlier, outlink, order));
    }
    return outlinks;
  }

  /** Outlinks that ask for different roles cannot be merged, so they take turns. The weakest goes last, to change nothing. */
  async #recordByRole(job: LiveRun, outlinks: ParsedOutlink[], admitted: Admitted): Promise<Set<string>> {
    if (!hasRoles(job.options)) return this.#record(job, outlinks, admitted);
    const {
      asset = [],
      page = [],
      check = [],
    } = Object.groupBy(outlinks, (outlink) => (asksForPage(outlink) ? 'page' : outlink.kind));
    await this.#record(job, asset, admitted);
    const queued = await this.#record(job, page, admitted);
    await this.#record(job, check, admitted);
    return queued;
  }

  /** Returns the ids of the URLs that may be waiting for their turn. */
  async #record(job: LiveRun, spellings: ParsedOutlink[], admitted: Admitted): Promise<Set<string>> {
    const outlinks = this.#byId(job, spellings);
    const outlinksFor = (ids: string[]) => ids.flatMap((id) => outlinks.get(id) ?? []);
    const stored = await this.#seen.store([...outlinks.keys()], async (ids) =>
      heldForBudget(job, await this.#entries.of(job, outlinksFor(ids))),
    );
    const { inserted } = stored;
    for (const [reason, alike] of Map.groupBy(inserted, (entry) => entry.reason)) stage.count(reason, alike.length);
    noteHosts(inserted, admitted);
    noteHosts(await this.#adoption.recheck(job, inserted), admitted);
    await this.#noteMerged(job, spellings, stored);

    if (hasRoles(job.options)) {
      for (const { entry, next } of await promote(
        this.#store,
        this.#entries,
        job,
        [...outlinks.values()],
        stored.known,
      )) {
        admitted.hosts.add(entry.host);
        admitted.lowered ||= next === 'pass-on';
      }
    }

    const repeats = [...stored.known].flatMap(([id, known]) => {
      const outlink = outlinks.get(id);
      return outlink && !outlink.objection && asksForPage(outlink) && isPage(known.role) ? { outlink, known } : [];
    });
    const reopened = await this.#reopen(job, repeats.filter(reopens));
    noteHosts(reopened, admitted);
    const waiting = repeats.filter(({ known }) => known.reason === 'queued').map(({ outlink }) => outlink);
    const { merge } = this.#entries.compiled(job).order;
    if (merge) await raiseScores(this.#store, waiting, merge);
    await this.#shortenPaths(job, repeats, admitted);

    const queued = [...inserted, ...reopened].filter(({ reason }) => reason === 'queued');
    return new Set([...queued.map(({ _id }) => _id), ...waiting.map(({ id }) => id)]);
  }

  /** A URL that is skipped anyway loses nothing by being merged. */
  async #noteMerged({ run }: LiveRun, spellings: ParsedOutlink[], { inserted, known }: Stored): Promise<void> {
    const suspects = spellings.filter(({ link, kind }) => kind === 'link' && link.includes('?'));
    if (suspects.length === 0) return;
    const fresh = new Map(inserted.map((entry) => [entry._id, entry]));
    const merges = suspects.flatMap(({ id, url }) => {
      const kept = known.get(id) ?? fresh.get(id);
      return kept && stateOf(kept.reason) !== 'skipped' ? mergedSpelling(run, url.href, kept.url) : [];
    });
    await this.#obstacles.note(run, merges);
  }

  /** Returns the documents of the URLs that got a new verdict. */
  async #reopen(job: LiveRun, repeats: Repeat[]): Promise<UrlDocument[]> {
    const outlinks = repeats.map(({ outlink }) => outlink);
    const reopened = heldForBudget(job, await this.#entries.of(job, outlinks)).filter(
      ({ reason }) => !OF_THE_SPELLING.includes(reason),
    );
    await replaceUrls(this.#store, reopened, ({ sitemap }) => (sitemap ? UNREAD : REVISABLE));
    return reopened;
  }

  /** Only a job with `maxDepth` needs each URL's shortest path. */
  async #shortenPaths(job: LiveRun, repeats: Repeat[], admitted: Admitted): Promise<void> {
    const { maxDepth } = job.options;
    if (maxDepth === undefined) return;
    // Another judge may have reopened a URL just now, at any depth.
    const nearer = repeats.filter((repeat) => repeat.outlink.depth < repeat.known.depth || reopens(repeat));
    if (nearer.length === 0) return;
    const { order } = this.#entries.compiled(job);
    const paths = nearer.map(({ outlink: { id, depth, score, source } }) => {
      return { id, depth, referrer: source.url, rank: order.merge ? undefined : order.rank(score, depth) };
    });
    await lowerDepths(this.#store, paths, maxDepth, isOnBudget(job) ? 'not-due' : 'queued');
    admitted.lowered = true;
    for (const { outlink, known } of repeats) {
      const mayBeQueued = outlink.depth <= maxDepth && (known.reason === 'too-deep' || known.reason === 'queued');
      if (mayBeQueued) admitted.hosts.add(hostOf(outlink.url));
    }
  }
}
