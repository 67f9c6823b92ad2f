// A job's broken links, each with the page that holds it.
import { Text } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import type { BrokenRow, UrlRow } from '@pentapod/contracts/api/results';
import { Unlink } from 'lucide-react';
import { isUnderWay, jobPath } from '../api/jobs.ts';
import { useList } from '../api/lists.ts';
import { useAddress } from '../ui/address.ts';
import { Panel } from '../ui/screen.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import { DataTable, PagedTable, SearchBox, Toolbar, type Column } from '../ui/table.tsx';
import { Dimmed, ReasonBadge } from '../ui/values.tsx';
import { UrlLink } from './tables.tsx';

const OUTCOME: Column<UrlRow | BrokenRow>[] = [
  { title: 'Reason', cell: ({ reason }) => <ReasonBadge reason={reason} /> },
  { title: 'Status', kind: 'number', secondary: true, cell: ({ status }) => status },
];

const READING = 'Reading the links of each page. In a large job that takes a while.';

/** These are known at once, however large the job is. */
function FailedUrls({ job }: { job: JobDetails }) {
  const failed = useList<UrlRow>(jobPath(job.id, '/urls'), { state: 'failed' }).data?.items ?? [];
  if (failed.length === 0) return <Loading>{READING}</Loading>;
  return (
    <>
      <Loading compact>{READING} Meanwhile, these are the first of the URLs that failed.</Loading>
      <DataTable<UrlRow>
        label="Failed URLs"
        rows={failed}
        columns={[
          { title: 'URL', kind: 'long', cell: ({ url }) => <UrlLink job={job} url={url} /> },
          ...OUTCOME,
          {
            title: 'First found on',
            kind: 'long',
            cell: ({ referrer }) => (referrer ? <UrlLink job={job} url={referrer} /> : <Dimmed>A seed</Dimmed>),
          },
        ]}
      />
    </>
  );
}

export function BrokenLinks({ job }: { job: JobDetails }) {
  const { search, cursor } = useAddress();
  // Finding them means reading the job's links, so this does not follow a running job.
  const list = useList<BrokenRow>(jobPath(job.id, '/broken'), { search });
  useDidUpdate(() => void list.refetch(), [job.finishedAt]);
  return (
    <Panel flush>
      <Toolbar>
        <SearchBox label="Search links and their text" />
        {!job.options.checkLinks && (
          <Text size="xs" c="dimmed">
            This job is no link check, so only the links that it followed are judged.
          </Text>
        )}
      </Toolbar>
      <PagedTable<BrokenRow>
        label="Broken links"
        whileLooking={cursor ? <Loading>{READING}</Loading> : <FailedUrls job={job} />}
        list={list}
        empty={<Empty icon={Unlink} title={isUnderWay(job) ? 'No broken links yet' : 'No broken links'} />}
        columns={[
          { title: 'Link', kind: 'long', cell: ({ to }) => <UrlLink job={job} url={to} /> },
          ...OUTCOME,
          { title: 'Text', kind: 'long', secondary: true, cell: ({ text, kind }) => text || <Dimmed>{kind}</Dimmed> },
          { title: 'On the page', kind: 'long', cell: ({ from }) => <UrlLink job={job} url={from} /> },
        ]}
      />
    </Panel>
  );
}
