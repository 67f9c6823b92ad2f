// One job: its heading and tabs, each of which has a file of its own.
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import type { ComponentType } from 'react';
import { jobPath, useJob } from '../api/jobs.ts';
import { BrokenLinks } from '../results/broken-links.tsx';
import { Changes } from '../results/changes.tsx';
import { Pages, Records, Urls } from '../results/tables.tsx';
import { UrlView } from '../results/url-view.tsx';
import { Screen, TabLinks } from '../ui/screen.tsx';
import { Loaded, NothingHere } from '../ui/states.tsx';
import { RelativeTime, StateBadge, ViewLink } from '../ui/values.tsx';
import { JobActions } from './actions.tsx';
import { Options } from './options.tsx';
import { Overview } from './overview.tsx';

interface Tab {
  path: string;
  label: string;
  view: ComponentType<{ job: JobDetails }>;
  appliesTo?: (job: JobDetails) => unknown;
}

const TABS: Tab[] = [
  { path: '', label: 'Overview', view: Overview },
  { path: '/pages', label: 'Pages', view: Pages },
  { path: '/records', label: 'Records', view: Records },
  { path: '/urls', label: 'URLs', view: Urls },
  { path: '/broken', label: 'Broken links', view: BrokenLinks },
  { path: '/changes', label: 'Changes', view: Changes, appliesTo: ({ options }) => options.refreshOf },
  { path: '/options', label: 'Options', view: Options },
];

function Origin({ job: { firstSeed, submittedAt, schedule, owner } }: { job: JobDetails }) {
  return (
    <span className="crawled">
      {firstSeed && <>{firstSeed.length > 120 ? `${firstSeed.slice(0, 120)}…` : firstSeed} · </>}
      submitted <RelativeTime time={submittedAt} />
      {schedule ? (
        <>
          {' '}
          by the schedule <ViewLink href={`/schedules/${schedule}`}>{schedule}</ViewLink>
        </>
      ) : (
        owner && ` by ${owner}`
      )}
    </span>
  );
}

export function Job({ id, tab }: { id: string; tab: string | undefined }) {
  const query = useJob(id);
  const job = query.error ? undefined : query.data;
  const path = tab ? `/${tab}` : '';
  const View = path === '/url' ? UrlView : (TABS.find((one) => one.path === path)?.view ?? NothingHere);
  return (
    <Screen
      title={job?.id ?? id}
      parent={{ href: '/jobs', label: 'Jobs' }}
      badge={job && <StateBadge state={job.state} />}
      description={job && <Origin job={job} />}
      actions={job && <JobActions job={job} />}
    >
      <Loaded query={query}>
        {(job) => (
          <>
            <TabLinks
              label="Views of the job"
              tabs={TABS.filter(({ appliesTo }) => !appliesTo || appliesTo(job)).map((one) => ({
                href: jobPath(id, one.path),
                label: one.label,
                current: one.path === (path === '/url' ? '/urls' : path),
              }))}
            />
            <View job={job} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}
