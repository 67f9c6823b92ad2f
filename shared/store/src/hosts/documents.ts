// What MongoDB holds of a host, for all jobs.
import type { Versioned } from '../schema.ts';

/** A comparison of two hosts' pages. */
export interface Evidence {
  host: string;
  at: Date;
  nominatedBy: ('home-page' | 'address' | 'www')[];
  /** The paths at which both had the same page. */
  paths: string[];
}

export interface HostDocument extends Versioned {
  /** Empty if the name does not exist. These three are absent until the name has been looked up. */
  addresses?: string[];
  resolvedAt?: Date;
  expiresAt?: Date;
  /** Hosts with the same `id` serve one site, each at its `origin`. */
  group?: { id: string; origin: string; expiresAt: Date; evidence: Evidence };
  /** Why it last left a group. One that the operator took out joins none. */
  split?: { from?: string; at: Date; by: 'operator' | 'mismatch'; detail?: string };
}
