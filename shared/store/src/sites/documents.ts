import type { Versioned } from '../schema.ts';

/** What one run makes of a host whose home page it has, or that an earlier run found in a group. */
export interface SiteDocument extends Versioned {
  run: string;
  host: string;
  origin: string;
  /** A host on `trial` waits for the verdict. One that was `split` off is crawled like one of its `own`. */
  role: 'own' | 'trial' | 'mirror' | 'split';
  /** While it is held, only the pages that the verdict needs are fetched. */
  held?: boolean;
  /** The path of its home page, and that page's digest. */
  home?: string;
  digest?: string;
  group?: string;
  /** The host that its URLs are, or were, mapped to. */
  twin?: { host: string; origin: string };
  since: Date;
  /** When the scheduler is to look at it next. */
  reviewAt?: Date;
  /** Paths that are being fetched from both hosts, to be compared. */
  checks: string[];
  /** How many pages the twin had at the last spot check, and at the last full one. */
  checkedAt: { spot: number; full: number };
  /** The job's revision at which it was asked whether the job may end, and at which it last agreed. */
  closing?: number;
  agreed?: number;
  /** For that `closing`: the last of its mapped URLs, in order of id, that has been compared with the twin's. */
  walk?: { closing: number | undefined; after: string } | undefined;
}
