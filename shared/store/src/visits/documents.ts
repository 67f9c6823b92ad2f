// What MongoDB holds so that any replica can go on with the visits to a host.
import type { Versioned } from '../schema.ts';

/** One site's part of a job's cookie jar. */
export interface JarDocument extends Versioned {
  /** By a digest of the cookie's name, domain and path. Each is JSON, encrypted if the job has secrets. */
  entries?: Record<string, string>;
}

/** A lease on a host, and on the URLs that went out with the visit. */
export interface VisitDocument extends Versioned {
  run: string;
  host: string;
  urls: string[];
  leasedAt: Date;
  /** The visit may have this many requests open on each of `addresses`. */
  lanes: number;
  addresses: string[];
  delayMs: number;
  /** The longest that the visit can keep the host busy once it is claimed. */
  longestMs: number;
  /** It went to a browser fetcher. Earlier releases leave this out. */
  browser?: true | undefined;
  /** Set once, by the fetcher that runs the visit or by the scheduler that calls it off. */
  claim: string | null;
  reported: boolean;
}

/** What fetching from a host is seen to cost. */
export interface HostCosts {
  connectMs: number;
  /** On a new connection. */
  responseMs: number;
  /** How many times quicker an answer comes on a reused connection. */
  reuseSaving: number;
  /** Absent until the server has been seen to end a connection. */
  allowedRequests?: number | undefined;
  /** No page has been timed yet. */
  guessed?: boolean;
}

/** What slowed a host at its last visit, as far as only the scheduler knows it. It is kept for `status`. */
export interface OutsidePace {
  minDelayMs: number;
  /** Of the running jobs that were on the host. */
  slowestJob: { run: string; delayMs: number } | undefined;
  /** The host asked for a pause, which ends at the clock's `notBefore`. */
  isHeld: boolean;
}

export interface ClockDocument extends Versioned {
  lastResponseAt: Date;
  notBefore: Date;
  responseMs: number;
  /** The back-off: how many times the adaptive delay has been doubled for errors. */
  strain: number;
  costs: HostCosts | undefined;
  crawlDelays: { origin: string; ms: number }[];
  /** When the host last answered for a URL, in milliseconds since 1970. */
  answeredAt?: number | undefined;
  streaks?: FailureStreak[];
  pace?: OutsidePace;
  term: number;
}

/** A host's failures in one run since it last answered for a URL. Times are in milliseconds since 1970. */
export interface FailureStreak {
  run: string;
  since: number;
  lastAt: number;
  visits: number;
  /** The ids of the first few URLs. */
  urls: string[];
  /** How many of the failures were a URL's first attempt. */
  firstAttempts: number;
  lastFailure: string;
  /** The host was answering until then, and no other has been reached since. */
  mayBeNetwork: boolean;
  /** Set once the host counts as down: how many probes have failed. */
  probes?: number | undefined;
  /** The last visit's failure was not held against the host, as it may have been ours. */
  wasExcused?: boolean;
  isGivenUp?: boolean;
}

export interface LeaderDocument extends Versioned {
  term: number;
  expiresAt: Date;
}
