import { setImmediate as yieldToLoop } from 'node:timers/promises';
import type { ResolvedVisit } from '@pentapod/contracts/messages';
import { stateOf } from '@pentapod/contracts/reasons';
import { hostOf } from '@pentapod/contracts/url-identity';
import { FORMAT } from '@pentapod/contracts/version';
import { unpackBody } from '@pentapod/documents/body/packing';
import type { Scrub } from '@pentapod/runtime/secrets';
import { isOwnHost } from '@pentapod/rules/own-hosts';
import { retryDelayMs } from '@pentapod/runtime/time';
import type { RobotsAnswer, RobotsDocument } from '@pentapod/store/robots/documents';
import type { Fetcher } from '../fetcher.ts';
import { hasContent } from '../http/body-kind.ts';
import type { HostClient, HttpResponse } from '../http/host-client.ts';
import { MAX_ROBOTS_BYTES } from '../http/read-body.ts';
import { redirectTarget } from '../http/redirect-chain.ts';
import type { ResponseHead } from '../visit/answer.ts';
import { failure, type Failure } from '../visit/failures.ts';
import type { RobotsCopy } from './cache.ts';
import { robotsText, sitemapsOf } from './records.ts';
import { objection } from './rules.ts';

/** RFC 9309 2.4 and 2.3.1.2. */
const LIFETIME_MS = 24 * 3_600_000;
const MAX_ROBOTS_REDIRECTS = 5;
/** With a larger file each check first yields, or a long run of forbidden URLs would block the event loop. */
const QUICK_FILE_BYTES = 16 * 1024;

const textOf = ({ document: { answer } }: RobotsCopy): string => (answer.kind === 'rules' ? answer.text : '');
const expect = ({ status }: ResponseHead) => (hasContent(status) ? 'robots' : 'unwanted');

/** Finds out, for one visit, what each origin's robots.txt allows. */
export class RobotsChecker {
  /** For the visit's report. */
  readonly crawlDelays: { origin: string; ms: number }[] = [];
  /** The URLs on other hosts that a robots.txt redirected to. Only a visit to such a host may request them. */
  readonly redirectsToOtherHosts = new Set<string>();

  readonly #visit: ResolvedVisit;
  readonly #startedAt: number;
  readonly #client: HostClient;
  readonly #fetcher: Fetcher;
  readonly #origins = new Map<string, Promise<RobotsCopy | Failure | undefined>>();
  readonly #copies = new Map<string, Promise<RobotsCopy | undefined>>();
  readonly #sharing: Promise<void>[] = [];

  constructor(visit: ResolvedVisit, startedAt: number, client: HostClient, fetcher: Fetcher) {
    this.#visit = visit;
    this.#startedAt = startedAt;
    this.#client = client;
    this.#fetcher = fetcher;
  }

  /** `unknown` leaves the URL for a later visit. */
  async check(url: URL): Promise<'allowed' | 'unknown' | Failure> {
    if (this.#isIgnored) {
      // Or the host would keep the delay that an earlier job read.
      if (!this.crawlDelays.some(({ origin }) => origin === url.origin)) this.#noteCrawlDelay(url.origin, 0);
      return 'allowed';
    }
    const copy = await this.#fileOf(url.origin);
    if (!copy) return 'unknown';
    if ('kind' in copy) return copy;
    if (textOf(copy).length > QUICK_FILE_BYTES) await yieldToLoop();
    const found = objection(copy.rules, url);
    return found ? failure(found.reason, found.detail) : 'allowed';
  }

  /** Undefined leaves the question for a later visit. */
  async sitemaps(origin: string): Promise<string[] | Failure | undefined> {
    const copy = await this.#fileOf(origin);
    return !copy || 'kind' in copy ? copy : sitemapsOf(textOf(copy), origin);
  }

  /** A fresh copy of one robots.txt URL, requested now if there is none and it is on this visit's host. */
  read(url: string): Promise<RobotsCopy | undefined> {
    const pending = this.#copies.get(url) ?? this.#findOrFetch(url);
    this.#copies.set(url, pending);
    return pending;
  }

  /** Resolves once the next visit, on any fetcher, can find what this one read. */
  async shared(): Promise<void> {
    await Promise.all(this.#sharing);
  }

  /** The file is then read only for the sitemaps that it names. */
  get #isIgnored(): boolean {
    return this.#visit.ignoresRobots === true && isOwnHost(this.#visit.host, this.#fetcher.settings.ownHosts);
  }

  #noteCrawlDelay(origin: string, ms: number): void {
    this.#client.pacer.slowTo(ms);
    this.crawlDelays.push({ origin, ms });
  }

  #fileOf(origin: string): Promise<RobotsCopy | Failure | undefined> {
    const pending = this.#origins.get(origin) ?? this.#followRedirects(origin);
    this.#origins.set(origin, pending);
    return pending;
  }

  async #followRedirects(origin: string): Promise<RobotsCopy | Failure | undefined> {
    let copy = await this.read(`${origin}/robots.txt`);
    // After too many redirects the last one stands for the file. It has no rules, so everything is allowed.
    for (let hops = 0; copy?.document.answer.kind === 'redirect' && hops < MAX_ROBOTS_REDIRECTS; hops++) {
      copy = await this.read(copy.document.answer.to);
    }
    if (!copy) return undefined;
    const { answer } = copy.document;
    if (answer.kind === 'unreachable') return failure(answer.reason, answer.detail);
    if (!this.#isIgnored) this.#noteCrawlDelay(origin, copy.rules.crawlDelayMs);
    return copy;
  }

  async #findOrFetch(url: string): Promise<RobotsCopy | undefined> {
    const { run, access, host, leasedAt, jobStartedAt } = this.#visit;
    const { robotsCache, budget, blocks, settings } = this.#fetcher;
    // Each job reads the file anew, so that a site's change takes effect with the next crawl.
    const isOfThisJob = ({ fetchedAt }: RobotsDocument) => fetchedAt.getTime() >= jobStartedAt;
    // A probe that met a remembered failure would learn nothing.
    const isRetried = ({ answer }: RobotsDocument) =>
      this.#visit.probe !== undefined && answer.kind === 'unreachable' && hostOf(new URL(url)) === host;
    const isFresh = (document: RobotsDocument) =>
      isOfThisJob(document) && document.expiresAt.getTime() > leasedAt && !isRetried(document);
    // What a site tells a job that has logged in is not what it tells the others.
    const key = access ? `${url} ${run}` : url;
    const known = await robotsCache.find(key, isFresh);
    if (known && isFresh(known.document)) return known;
    const hostOfFile = hostOf(new URL(url));
    const refusal = hostOfFile === host ? undefined : await blocks.check(hostOfFile);
    if (hostOfFile !== host && !refusal) return void this.redirectsToOtherHosts.add(url);

    const before = known && isOfThisJob(known.document) ? known.document.answer : undefined;
    const failures = before?.kind === 'unreachable' ? before.failures : 0;
    const reservation = budget.reserve();
    const request = { kind: 'robots', url, reservation, expect } as const;
    const result = refusal ?? (await this.#client.get(request, failures).finally(() => reservation.release()));
    if (!result) return undefined;
    const answer = scrubbed(robotsAnswer(result, url, failures), this.#client.access?.credentials.scrubBytes);
    // A failure is remembered until the URLs that it failed are retried, so all of them together cost one request.
    const lifetimeMs =
      answer.kind === 'unreachable'
        ? retryDelayMs(Math.min(answer.failures, settings.maxAttempts), settings.retryDelayMs)
        : LIFETIME_MS;
    // Copies are dated by the scheduler's clock, so that no two machines' clocks are compared.
    const fetchedAt = Math.max(leasedAt + performance.now() - this.#startedAt, jobStartedAt);
    const dates = { fetchedAt: new Date(fetchedAt), expiresAt: new Date(fetchedAt + lifetimeMs) };
    const document = { _id: key, v: FORMAT, answer, ...dates };
    // Neither a block nor our own outage is remembered, or it would fail URLs after it is over.
    if ('kind' in result && (result.reason === 'blocked' || (await this.#client.stopIfOutage(result))))
      return robotsCache.parse(document);
    this.#sharing.push(robotsCache.share(document));
    return robotsCache.remember(document);
  }
}

function scrubbed(answer: RobotsAnswer, scrub: Scrub | undefined): RobotsAnswer {
  if (!scrub || answer.kind === 'unreachable') return answer;
  return answer.kind === 'rules' ? { ...answer, text: scrub(answer.text) } : { ...answer, to: scrub(answer.to) };
}

/** What a request for robots.txt came to, after RFC 9309 2.3.1. `failures` counts those just before it. */
function robotsAnswer(result: HttpResponse | Failure, url: string, failures: number): RobotsAnswer {
  const unreachable = { kind: 'unreachable', failures: failures + 1 } as const;
  if ('kind' in result) {
    // Whatever keeps us from the host keeps us from its pages too, and is the more useful thing to tell.
    const answered = result.status !== undefined || result.reason === 'headers-too-large';
    const reason = answered && stateOf(result.reason) === 'failed' ? 'robots-unreachable' : result.reason;
    return { ...unreachable, reason, detail: `${url}: ${result.detail ?? result.reason}` };
  }
  const { status, body } = result;
  if (status >= 500 || status === 429 || status === 408) {
    return { ...unreachable, reason: 'robots-unreachable', detail: `${url}: HTTP ${status}` };
  }
  const to = redirectTarget(result, url);
  if (to && /^https?:/.test(to)) return { kind: 'redirect', to };
  if (!body) return { kind: 'rules', text: '' };
  return { kind: 'rules', text: robotsText(unpackBody(body.data).subarray(0, MAX_ROBOTS_BYTES), body.cut ?? false) };
}
