// Makes the documents of `urls` from outlinks, each with its reason.
import { stateOf } from '@pentapod/contracts/reasons';
import { hostOf } from '@pentapod/contracts/url-identity';
import { FORMAT } from '@pentapod/contracts/version';
import { MAX_PATTERNS_SIZE } from '@pentapod/rules/intake/limits';
import type { ParsedOutlink } from '@pentapod/rules/links/outlinks';
import { verdictInRole } from '@pentapod/rules/links/roles';
import { orderOf, type Order } from '@pentapod/rules/orders/index';
import { compiledSize } from '@pentapod/rules/patterns';
import { compileRules, type Rules } from '@pentapod/rules/rules';
import { seedOfLink } from '@pentapod/rules/scope/scope';
import { LRUCache } from 'lru-cache';
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import type { LiveRun } from '../jobs/live-runs.ts';
import { ScopeIndex } from '../seeds/scopes.ts';

interface Compiled {
  rules: Rules;
  order: Order;
}

export class UrlEntries {
  readonly #scopes: ScopeIndex;
  readonly #compiled = new LRUCache<string, Compiled>({ max: 1000, maxSize: 3 * MAX_PATTERNS_SIZE });

  constructor(store: Store) {
    this.#scopes = new ScopeIndex(store);
  }

  compiled({ run, options, optionsVersion = 0 }: LiveRun): Compiled {
    const key = `${run} ${optionsVersion}`;
    const cached = this.#compiled.get(key);
    if (cached) return cached;
    const compiled = { rules: compileRules(options), order: orderOf(options) };
    const size = [...options.include, ...options.exclude].reduce((sum, source) => sum + compiledSize(source), 1);
    // A job from before the limit may be past it, and must not be compiled again for every batch.
    this.#compiled.set(key, compiled, { size: Math.min(size, MAX_PATTERNS_SIZE) });
    return compiled;
  }

  /** One document for each outlink, in the same order. Nothing is written. */
  async of(job: LiveRun, outlinks: ParsedOutlink[]): Promise<UrlDocument[]> {
    const { rules, order } = this.compiled(job);
    const matches = await this.#scopes.match(
      job,
      outlinks.map(({ url }) => url),
    );
    return outlinks.map((outlink, index) => {
      const { id, url, kind, depth, hops, score, nesting, source } = outlink;
      const isInScope = matches[index] !== undefined;
      const { reason, detail, role, notCrawled } = verdictInRole(outlink, rules, isInScope, job.options);
      return {
        _id: id,
        v: FORMAT,
        run: job.run,
        job: job._id,
        host: hostOf(url),
        url: url.href,
        state: stateOf(reason),
        reason,
        detail,
        depth,
        rank: order.rank(score, depth),
        score: score || undefined,
        seed: seedOfLink(matches[index], source.seed, job.options.scope),
        referrer: source.url,
        hops: hops || undefined,
        role,
        nesting: nesting || undefined,
        notCrawled,
        wantedAs: !role && (kind === 'asset' || kind === 'check') ? kind : undefined,
        sitemap: kind === 'sitemap' || undefined,
        storedAs: reason === 'reached-by-redirect' ? source.url : undefined,
      };
    });
  }
}
