// The way of a fetched URL's links, from the message that brings them to the write that makes the URL final.
import type { FoundLinks, LinksMessage } from '@pentapod/contracts/messages';
import type { LinkSource } from '@pentapod/rules/links/outlinks';
import { routes } from '@pentapod/runtime/amqp/routes';
import { chunksOf, sideBySide } from '@pentapod/runtime/batcher';
import type { Service } from '@pentapod/runtime/service';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { liveRuns, type LiveRun } from '@pentapod/store/jobs/live-runs';
import { finalise } from '@pentapod/store/urls/finalise';
import { raiseRevision } from '@pentapod/store/jobs/revision';
import { namedAsSitemaps } from '@pentapod/store/urls/links';
import { markRejudged, saveNamedSitemaps, storedSources, urlsToRejudge } from '@pentapod/store/urls/stored-links';
import { SeenCheck } from '../seen/seen-check.ts';
import { objectionsToRepeats } from '../traps/repeated-pages.ts';
import { Admission, type Admitted, type Sources } from './admission.ts';
import { DnsPrefetch, ProgressReports } from './notices.ts';
import { mergedSpelling, ObstacleLog, obstaclesOfPages } from './obstacles.ts';

const RUNS_AT_ONCE = 32;

export class Judge {
  readonly progress: ProgressReports;
  readonly #service: Service;
  readonly #seen: SeenCheck;
  readonly obstacles: ObstacleLog;
  readonly #admission: Admission;
  readonly #prefetch: DnsPrefetch;
  readonly #liveRun: ReturnType<typeof liveRuns>;

  constructor(service: Service) {
    this.#service = service;
    this.progress = new ProgressReports(service.publisher);
    this.#seen = new SeenCheck(service.store, service.settings);
    this.obstacles = new ObstacleLog(service.store);
    this.#admission = new Admission(service.store, this.#seen, this.obstacles);
    this.#prefetch = new DnsPrefetch(service.publisher);
    this.#liveRun = liveRuns(service.store);
  }

  async handle(messages: LinksMessage[]): Promise<void> {
    const items = messages.flatMap((message) => (message.type === 'links' ? message.items : []));
    // Runs that are judged side by side share their queries. Lists may hold many more links than the messages do.
    const { alone = [], together = [] } = Object.groupBy(
      Map.groupBy(items, ({ run }) => run),
      ([, ofRun]) => (ofRun.some(({ lists }) => lists) ? 'alone' : 'together'),
    );
    for (const runs of [...chunksOf(together, RUNS_AT_ONCE), ...chunksOf(alone, 1)]) {
      await sideBySide(runs, async ([run, ofRun]) => {
        const job = await this.#liveRun(run);
        if (job) await this.#judge(job, ofRun);
      });
    }
    for (const message of messages) {
      if (message.type === 'probe') await this.#service.publisher.publish(routes.reports, message);
      if (message.type === 'rejudge') await this.#rejudge(message.run);
    }
  }

  /** Stores each page's links and only then makes the page final. That order is what "finished" rests on. */
  async #judge(job: LiveRun, items: FoundLinks[]): Promise<void> {
    const { store } = this.#service;
    const { hosts, lowered } = await this.admit(job, await this.#sourcesOf(job, items));
    await this.obstacles.note(job.run, obstaclesOfPages(items));
    const bytesStored = items.reduce((sum, item) => sum + (item.bytesStored ?? 0), 0);
    await raiseRevision(store, job.run, bytesStored);
    const loweredMeanwhile = await finalise(store, items, job.options.maxDepth !== undefined);
    await this.progress.send(job.run, hosts, items);
    if (lowered || loweredMeanwhile) await this.#rejudge(job.run);
  }

  async #sourcesOf({ options }: LiveRun, items: FoundLinks[]): Promise<LinkSource[]> {
    const { store } = this.#service;
    // A sitemap's redirect leads to a sitemap. Without `sitemaps`, only a seed that is an index names any, at depth 0.
    const redirects = items.filter(({ reason, depth }) => reason === 'redirect' && (options.sitemaps || depth === 0));
    const [sitemaps, repeats] = await Promise.all([
      namedAsSitemaps(store, redirects),
      objectionsToRepeats(store, options.traps === 'skip' ? items : []),
      saveNamedSitemaps(store, items),
    ]);
    return items.map((item) => ({
      ...item,
      followed: item.reason !== 'redirect' && item.reason !== 'mirror',
      isSitemap: item.reason === 'sitemap' || sitemaps.has(item.id),
      objections: repeats.get(item.id),
      listedUnder: item.lists ? item.id : undefined,
    }));
  }

  async admit(job: LiveRun, sources: Sources): Promise<Admitted> {
    const admitted = await this.#admission.admit(job, sources);
    await this.#prefetch.ask(admitted.hosts);
    return admitted;
  }

  /** A fetched URL that turns out to be nearer a seed passes its new depth on to its stored links. */
  async #rejudge(run: string): Promise<void> {
    const { store, signal } = this.#service;
    while (!signal.aborted) {
      const urls = await urlsToRejudge(store, run);
      // Read after the URLs, which an update may have marked in order to have them judged by its options.
      const job = urls.length > 0 && (await this.#liveRun(run));
      if (!job) return;
      const { hosts } = await this.admit(job, storedSources(store, urls));
      await raiseRevision(store, job.run);
      await markRejudged(store, urls);
      await this.progress.send(job.run, hosts);
    }
  }

  /** For seeds that have just been stored: has their hosts looked up, and asks for their sitemaps if the job wants them. */
  async noteSeeds(job: LiveRun, seeds: UrlDocument[]): Promise<void> {
    this.#seen.note(seeds.map(({ _id }) => _id));
    const first = new Map(seeds.toReversed().map(({ _id, url }) => [_id, url]));
    await this.obstacles.note(
      job.run,
      seeds.flatMap(({ _id, url }) => mergedSpelling(job.run, url, first.get(_id))),
    );
    await this.#prefetch.ask(seeds.map(({ host }) => host));
    if (!job.options.sitemaps) return;
    const sources = seeds.map(({ url, score }) => ({ url, seed: url, depth: 0, hops: 0, score, links: [] }));
    await this.admit(job, sources);
  }
}
