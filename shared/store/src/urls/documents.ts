// What MongoDB holds of each URL that a job has seen.
import type { Handover, RedirectChain, RedirectResponse } from '@pentapod/contracts/messages';
import type { Obstacle } from '@pentapod/contracts/jobs/warnings';
import type { Reason, UrlState } from '@pentapod/contracts/reasons';
import type { Role } from '@pentapod/contracts/roles';
import type { Versioned } from '../schema.ts';

export interface UrlDocument extends Versioned {
  run: string;
  job: string;
  host: string;
  url: string;
  state: UrlState;
  reason: Reason;
  /** The pattern or robots.txt line that decided, or what went wrong last. */
  detail?: string;
  depth: number;
  /** A host's URLs are fetched in rising rank. */
  rank: number;
  /** Under the job's order. Left out if zero. */
  score?: number;
  /** A seed that was given without a scheme, and so may fall back to HTTP. */
  schemeGuessed?: true | undefined;
  /** It is to be requested even if its host is taken for a mirror. */
  asWritten?: true;
  /** A schedule's budget has paid for it. */
  budgeted?: true | undefined;
  /** A verdict on a mirror waits for it, so it goes before its host's other URLs, whatever its rank. */
  urgent?: true;
  seed: string;
  referrer: string | null;
  hops?: number;
  /** Left out for a page. */
  role?: Role;
  /** For an asset: how many other assets stand between it and a page. */
  nesting?: number;
  /** The role that it was skipped in, and would have if an update brought it back. */
  wantedAs?: 'asset' | 'check';
  /** For a seed that an update added: the patterns of earlier updates that would have excluded it. */
  despite?: string[];
  /** Why it is only checked, or stored as an asset, although a link leads to it. */
  notCrawled?: Reason;
  /** A robots.txt or a sitemap index names it as a sitemap, or it is the robots.txt to ask. */
  sitemap?: true;
  attempts?: number;
  nextAttemptAt?: Date;
  /** The number of the last retry that queued it again. `attempts` counts from then. */
  retry?: number;
  status?: number;
  redirectTo?: string;
  /** With `redirect`: what an archive needs of it. */
  response?: RedirectResponse;
  /** With `reached-by-redirect`: the URL whose entry holds the page. */
  storedAs?: string;
  /** Where the next attempt goes on, after a visit ended between two redirects. */
  detour?: RedirectChain;
  /** A plain fetcher has left it to a browser fetcher. */
  handover?: Handover;
  /** Its depth fell or its role grew after its links were judged, so the job is not finished. */
  rejudge?: true;
}

/** A URL that a job's warnings count. */
export interface ObstacleDocument extends Versioned {
  kind: Obstacle;
  url: string;
  /** For a page: what became of its URL. */
  reason?: Reason;
  /** For a merged spelling: the one that was taken for a session id. */
  parameter?: string;
}

/** The first few URLs at which one and the same page was found. */
export interface ShapeDocument extends Versioned {
  urls: string[];
  /** How often it was found in all. Under a dated page's own URL: how many known pages in a row led to it. */
  count: number;
}
