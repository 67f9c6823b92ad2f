// A job's counts over time. They are kept on its document, and written along with the scheduler's counts.
import type { Counts } from '@pentapod/contracts/reasons';
import type { Store } from '../connect.ts';
import type { JobDocument, PastCounts } from './documents.ts';
import { gathered } from '../gather.ts';

const LEAST_STEP_MS = 2000;
/** Each doubling of age has half this many points, so a day takes about 110 and a year 180. */
const STEPS_PER_AGE = 16;

export const pastCountsOf = ({ fetched, failed, pending, pages }: Counts, at: Date): PastCounts => ({
  at,
  done: fetched + failed,
  pending,
  pages,
});

/**
 * Adds a point, and thins out the older ones. Time is cut into steps that double in length with their age, and each
 * step keeps its first point. A recent point at which a pause began or ended stays too.
 */
export function withPoint(history: PastCounts[], latest: PastCounts): PastCounts[] {
  const now = latest.at.getTime();
  const earlier = history.filter(({ at }) => at.getTime() < now);
  const kept = earlier.filter((point, index) => {
    const before = earlier[index - 1];
    const ageMs = now - point.at.getTime();
    const stepMs = LEAST_STEP_MS * 2 ** Math.max(0, Math.ceil(Math.log2(ageMs / STEPS_PER_AGE / LEAST_STEP_MS)));
    const stepOf = ({ at }: PastCounts) => Math.floor(at.getTime() / stepMs);
    if (!before || stepOf(before) !== stepOf(point)) return true;
    return stepMs === LEAST_STEP_MS && before.paused !== point.paused;
  });
  return [...kept, latest];
}

type Counted = Pick<JobDocument, 'run' | 'state' | 'pastCounts'>;

const findPastCounts = gathered((store: Store, runs: string[]) =>
  store.jobs.find<Counted>({ run: { $in: runs } }, { projection: { run: 1, state: 1, pastCounts: 1 } }).toArray(),
);

/** The run's past counts as they are to be stored, with these as the latest. */
export async function pastCountsWith(store: Store, run: string, counts: Counts): Promise<PastCounts[]> {
  const job = (await findPastCounts(store, run)).find((found) => found.run === run);
  const point = pastCountsOf(counts, new Date());
  return withPoint(job?.pastCounts ?? [], job?.state === 'paused' ? { ...point, paused: true } : point);
}
