// What the checks for warnings read of a job, and how they word what they find.
import type { Obstacle, Warning, WarningCode } from '@pentapod/contracts/jobs/warnings';
import type { Reason, ReasonCounts } from '@pentapod/contracts/reasons';
import { isPage } from '@pentapod/contracts/roles';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { ObstacleDocument } from '@pentapod/store/urls/documents';
import { sampleUrls, type SampledUrl } from '@pentapod/store/results/urls';
import { findObstacles, MAX_OBSTACLES } from '@pentapod/store/urls/obstacles';

/** Of each reason, so that a warning takes no longer for a large job. */
const MAX_EXAMINED = 5000;
const MAX_EXAMPLES = 3;

export interface Sample<Item> {
  items: Item[];
  /** There may be more. */
  isCut: boolean;
}

export interface Evidence {
  store: Store;
  job: JobDocument;
  /** Fresher than the job's own, while it runs. */
  reasons: ReasonCounts;
  urls: (reason: Reason) => Promise<Sample<SampledUrl>>;
  obstacles: (kind: Obstacle) => Promise<Sample<ObstacleDocument>>;
}

export type Check = (evidence: Evidence) => Promise<Warning | undefined>;

function once<Key, Value>(read: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? read(key);
    values.set(key, value);
    return value;
  };
}

/** Each sample is read once, and none for a reason that no URL has. */
export const evidenceOf = (store: Store, job: JobDocument, reasons: ReasonCounts): Evidence => ({
  store,
  job,
  reasons,
  urls: once(async (reason) => {
    const found = reasons[reason] ? await sampleUrls(store, job.run, reason, MAX_EXAMINED) : [];
    // A URL that is only checked, or is an asset, would never have been a page.
    return { items: found.filter(({ role }) => isPage(role)), isCut: found.length === MAX_EXAMINED };
  }),
  obstacles: once(async (kind) => {
    const items = await findObstacles(store, job.run, kind);
    return { items, isCut: items.length === MAX_OBSTACLES };
  }),
});

interface Finding extends Sample<{ url: string }> {
  /** Where it is known although the items are cut. */
  count?: number | undefined;
  noun: string;
  /** Is given the amount, such as "4 pages". */
  message: (amount: string) => string;
}

/** Either the fields that cure it, or advice where the user has to supply something. */
type Cure = { options: NonNullable<Warning['options']> } | { field: string; cure: string };

function cureOf(cure: Cure): Pick<Warning, 'field' | 'cure' | 'options'> {
  if (!('options' in cure)) return cure;
  const fields = Object.entries(cure.options).map(([field, value]) => `${field}: ${JSON.stringify(value)}`);
  return { field: Object.keys(cure.options)[0] ?? '', cure: `Crawl again with ${fields.join(' and ')}.`, ...cure };
}

/** Undefined if nothing was found. */
export function warningOf(code: WarningCode, finding: Finding, cure: Cure): Warning | undefined {
  const urls = [...new Set(finding.items.map(({ url }) => url))].toSorted();
  const { noun, count = urls.length } = finding;
  if (urls.length === 0) return undefined;
  const isLeast = finding.isCut && finding.count === undefined;
  const message = finding.message(`${isLeast ? 'at least ' : ''}${count} ${noun}${count === 1 ? '' : 's'}`);
  return { code, message, count, examples: urls.slice(0, MAX_EXAMPLES), ...cureOf(cure) };
}
