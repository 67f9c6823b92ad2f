// What MongoDB holds of a job's seeds, and of the scope that they make.
import type { Reason } from '@pentapod/contracts/reasons';
import type { Versioned } from '../schema.ts';

export interface SeedDocument extends Versioned {
  run: string;
  url: string;
  meta?: Record<string, unknown>;
  priority?: number;
  schemeGuessed?: true | undefined;
  /** Absent if the seed is not a usable URL; `reason` and `detail` then say why. */
  urlId?: string;
  reason?: Reason;
  detail?: string;
}

/** One host, domain or prefix that a job's seeds bring into scope. */
export interface ScopeDocument extends Versioned {
  seed: string;
}
