import { pageReasons, type Reason } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { seedRows, type SeedRow } from '../export/rows/seeds.ts';

const SEEDS_EXAMINED = 2000;

/** Reasons that say nothing about the seed itself. */
const UNREMARKABLE: readonly string[] = [
  ...pageReasons,
  'reached-by-redirect',
  'noindex',
  'sitemap',
  'too-deep',
  'max-pages',
  'not-due',
  'max-pages-per-host',
  'cancelled',
] satisfies Reason[];

/** A seed that gave no page. If it redirects, the reason is that of the URL at which its redirects end. */
export interface FailedSeed {
  url: string;
  redirectsTo: string | undefined;
  reason: Reason;
  detail: string | undefined;
  status: number | undefined;
}

function outcomeOf(seed: SeedRow): FailedSeed {
  const { reason, detail, status } = seed.end ?? seed;
  // That it was checked does not say why it gave no page.
  const cause = reason === 'checked' ? seed.end?.notCrawled : undefined;
  return {
    url: seed.url,
    redirectsTo: seed.reason === 'redirect' ? seed.end?.url : undefined,
    reason: cause ?? reason,
    detail,
    status,
  };
}

/** Among the first of the job's seeds. `isCut` says that it may have more. */
export async function failedSeedsOf(store: Store, job: JobDocument): Promise<{ seeds: FailedSeed[]; isCut: boolean }> {
  const seeds: FailedSeed[] = [];
  const isPlain =
    job.warnings.length === 0 && Object.keys(job.reasons).every((reason) => UNREMARKABLE.includes(reason));
  let examined = 0;
  for await (const seed of isPlain ? [] : seedRows(store, job.run)) {
    const outcome = outcomeOf(seed);
    if (!UNREMARKABLE.includes(outcome.reason)) seeds.push(outcome);
    if (++examined === SEEDS_EXAMINED) break;
  }
  return { seeds, isCut: examined === SEEDS_EXAMINED };
}
