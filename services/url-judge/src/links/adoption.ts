// `seedRedirects: adopt`. The scope grows while the job runs, so what was out of it may have to be let in.
// A judge that widens the scope then reads the URLs, and one that stores a URL then reads the scope. So if the two
// happen at once, at least one of the judges sees what the other wrote.
import { hasRoles } from '@pentapod/contracts/roles';
import { isHttp } from '@pentapod/contracts/url-identity';
import type { LinkSource, ParsedOutlink } from '@pentapod/rules/links/outlinks';
import { scopeMayGrow } from '@pentapod/rules/links/verdicts';
import { hostsInScopeOf, keysOfSeed } from '@pentapod/rules/scope/scope';
import type { Store } from '@pentapod/store/connect';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { heldForBudget } from '@pentapod/store/history/on-budget';
import type { LiveRun } from '@pentapod/store/jobs/live-runs';
import { saveScopes } from '@pentapod/store/seeds/scopes';
import type { UrlEntries } from '@pentapod/store/urls/entries';
import { outOfScopeUrls, replaceUrls } from '@pentapod/store/urls/links';
import { promote } from './promotion.ts';

function outlinkTo({ _id: id, url, depth, hops = 0, score = 0, seed, referrer }: UrlDocument): ParsedOutlink {
  const source = { url: referrer ?? seed, depth, seed, hops: 0, links: [] };
  return { id, link: url, url: new URL(url), kind: 'link', depth, hops, score, objection: undefined, source };
}

export class Adoption {
  readonly #store: Store;
  readonly #entries: UrlEntries;

  constructor(store: Store, entries: UrlEntries) {
    this.#store = store;
    this.#entries = entries;
  }

  /** If the source is a seed that redirects, its target brings into scope what a seed would. Returns the hosts that gain URLs. */
  async adoptTarget(job: LiveRun, { depth, redirectTo, seed, isSitemap }: LinkSource): Promise<Set<string>> {
    const { run, options } = job;
    const hosts = new Set<string>();
    const target = scopeMayGrow(options) && depth === 0 && redirectTo && !isSitemap ? URL.parse(redirectTo) : null;
    if (!target || !isHttp(target)) return hosts;
    const scopes = keysOfSeed(target, options.scope).map((key) => ({ key, seed }));
    await saveScopes(this.#store, run, scopes);
    for await (const skipped of outOfScopeUrls(
      this.#store,
      run,
      hostsInScopeOf(target, options.scope),
      hasRoles(options),
    )) {
      for (const { host, reason } of await this.recheck(job, skipped)) if (reason === 'queued') hosts.add(host);
    }
    return hosts;
  }

  /** Judges again those of `urls` that were out of scope, and returns the ones that no longer are. */
  async recheck(job: LiveRun, urls: UrlDocument[]): Promise<UrlDocument[]> {
    if (!scopeMayGrow(job.options)) return [];
    const outlinks = urls.filter(({ reason }) => reason === 'out-of-scope').map(outlinkTo);
    const judged = heldForBudget(job, await this.#entries.of(job, outlinks));
    const changed = judged.filter(({ reason }) => reason !== 'out-of-scope');
    await replaceUrls(this.#store, changed, () => ['out-of-scope']);
    const inRoles = urls.filter(({ notCrawled }) => notCrawled === 'out-of-scope');
    const known = new Map(inRoles.map((url) => [url._id, url]));
    const promoted = await promote(this.#store, this.#entries, job, inRoles.map(outlinkTo), known);
    return [...changed, ...promoted.map(({ entry }) => entry)];
  }
}
