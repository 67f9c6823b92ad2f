// A refresh that hardly reached its site finds few changes, and must not be taken for a quiet night.
import { countOfSeen, sawLittle } from '@pentapod/contracts/changes';
import { formatCount } from '@pentapod/contracts/format-count';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import type { JobDocument } from '@pentapod/store/jobs/documents';

export function littleSeen({ changes, finishedAt }: JobDocument): Warning[] {
  if (!changes || !finishedAt || !sawLittle(changes)) return [];
  const seen = countOfSeen(changes);
  return [
    {
      code: 'little-seen',
      field: 'refreshOf',
      message: `The job reached little of the site: it saw ${formatCount(seen)} of ${formatCount(seen + changes.unseen)} known pages, and says nothing of the others.`,
      cure: 'No change is lost: a refresh of this job compares each page with the last time that it was seen.',
    },
  ];
}
