// An incomplete result must not look like a whole one, so a job's status says what it has missed.
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { cookieGate, forbidden, httpFallback, loginWall } from './access.ts';
import { evidenceOf, type Check } from './evidence.ts';
import {
  mergedSpellings,
  missedAssets,
  needsBrowser,
  nofollow,
  noindex,
  seedRedirect,
  unfetchedFiles,
  unreadFiles,
  unrenderedPages,
} from './left-out.ts';
import { littleSeen } from './little-seen.ts';

/** What can cost a whole site comes first. */
const CHECKS: Check[] = [
  seedRedirect,
  loginWall,
  forbidden,
  cookieGate,
  needsBrowser,
  unrenderedPages,
  noindex,
  nofollow,
  unfetchedFiles,
  missedAssets,
  unreadFiles,
  mergedSpellings,
  httpFallback,
];

const NOTHING_STORED: Warning = { code: 'nothing-stored', field: 'seeds', message: 'No page was stored.' };

export async function jobWarnings(store: Store, job: JobDocument, status: JobStatus): Promise<Warning[]> {
  const evidence = evidenceOf(store, job, status.reasons);
  const found = await Promise.all(CHECKS.map((check) => check(evidence)));
  return [
    ...job.warnings.map((problem): Warning => ({ code: 'unusable-seed', ...problem })),
    ...(status.state === 'finished' && status.counts.pages === 0 ? [NOTHING_STORED] : []),
    ...littleSeen(job),
    ...found.filter((warning) => warning !== undefined),
  ];
}
