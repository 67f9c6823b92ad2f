// A job's pages, records and URLs.
import { Button } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import type { PageRow, RecordRow, UrlRow } from '@pentapod/contracts/api/results';
import type { Value } from '@pentapod/contracts/extraction';
import { ruleName } from '@pentapod/contracts/jobs/extract-spec';
import { FileText, Link2, MousePointerClick, Table2 } from 'lucide-react';
import { Link } from 'wouter';
import { SLOW_MS } from '../api/cache.ts';
import type { Query } from '../api/client.ts';
import { isUnderWay, jobPath, urlViewPath } from '../api/jobs.ts';
import { useList } from '../api/lists.ts';
import { useMay } from '../api/me.ts';
import { useAddress } from '../ui/address.ts';
import { formatCount } from '../ui/format.ts';
import { Panel } from '../ui/screen.tsx';
import { Empty } from '../ui/states.tsx';
import { FilterSelect, PagedTable, SearchBox, Toolbar, type Column } from '../ui/table.tsx';
import { Dimmed, ReasonBadge, RelativeTime, ViewLink } from '../ui/values.tsx';
import { RetryButton } from './retry.tsx';

/** It follows a running job, though not under a search, which may have to read the whole job each time. */
export function useResults<Row>(job: JobDetails, path: string, filter: Query = {}) {
  const { search } = useAddress();
  const list = useList<Row>(jobPath(job.id, path), { search, ...filter }, isUnderWay(job) && !search && SLOW_MS);
  useDidUpdate(() => void list.refetch(), [job.finishedAt, job.counts.pages === 0]);
  return list;
}

export const UrlLink = ({ job, url, capture }: { job: { id: string }; url: string; capture?: number }) => (
  <ViewLink href={urlViewPath(job.id, url, capture)}>{url}</ViewLink>
);

const yet = (job: JobDetails): string => (isUnderWay(job) ? ' yet' : '');

export function Pages({ job }: { job: JobDetails }) {
  const list = useResults<PageRow>(job, '/pages');
  return (
    <Panel flush>
      <Toolbar>
        <SearchBox label="Search URLs and titles" />
      </Toolbar>
      <PagedTable
        label="Pages"
        list={list}
        empty={
          <Empty
            icon={FileText}
            title={`No pages${yet(job)}`}
            description="The overview says what became of each URL."
          />
        }
        columns={[
          { title: 'URL', kind: 'long', cell: ({ url, capture }) => <UrlLink job={job} url={url} capture={capture} /> },
          { title: 'Title', kind: 'long', cell: ({ title }) => title },
          {
            title: 'Type',
            secondary: true,
            cell: ({ contentType }) => <Dimmed>{contentType?.split(';')[0]?.slice(0, 40)}</Dimmed>,
          },
          { title: 'Depth', kind: 'number', secondary: true, cell: ({ depth }) => depth },
          {
            title: 'Fetched',
            kind: 'number',
            secondary: true,
            cell: ({ fetchedAt }) => <RelativeTime time={fetchedAt} />,
          },
        ]}
      />
    </Panel>
  );
}

const MAX_CELL_LENGTH = 500;

export function textOfValue(value: unknown): string {
  const isList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  const text = isList ? value.join(', ') : typeof value === 'string' ? value : JSON.stringify(value ?? undefined);
  return text?.slice(0, MAX_CELL_LENGTH) ?? '';
}

function fieldColumn(title: string, rows: RecordRow[]): Column<RecordRow> {
  const values: (Value | undefined)[] = rows.map(({ data }) => data[title]);
  const isNumeric =
    values.some((value) => typeof value === 'number') && !values.some((value) => typeof value === 'string');
  const isShort = values.every((value) => textOfValue(value).length <= 24);
  return {
    title,
    kind: isNumeric ? 'number' : isShort ? undefined : 'long',
    cell: ({ data }) => textOfValue(data[title]),
  };
}

function SelectButton({ job, variant }: { job: JobDetails; variant?: string }) {
  if (!useMay()('user') || job.counts.pages === 0) return null;
  return (
    <Button
      component={Link}
      href={jobPath(job.id, '/select')}
      variant={variant}
      leftSection={<MousePointerClick size={15} />}
    >
      Click to select
    </Button>
  );
}

function RecordTable({ job, names }: { job: JobDetails; names: string[] }) {
  const { rule = names[0] ?? '' } = useAddress();
  const list = useResults<RecordRow>(job, '/records', { rule });
  const fields = Object.keys(job.options.extract?.[names.indexOf(rule)]?.fields ?? {});
  return (
    <>
      <Toolbar>
        <SearchBox label="Search values and URLs" />
        {names.length > 1 && (
          <FilterSelect
            name="rule"
            label="Rule"
            choices={names.map((name, index) => [index ? name : '', `Rule: ${name}`])}
          />
        )}
        <SelectButton job={job} variant="default" />
      </Toolbar>
      <PagedTable
        label="Records"
        list={list}
        empty={
          <Empty
            icon={Table2}
            title={`No records${yet(job)}`}
            description="This rule has matched nothing on the stored pages."
          />
        }
        columns={[
          ...fields.map((field) => fieldColumn(field, list.data?.items ?? [])),
          {
            title: 'Page',
            kind: 'long',
            cell: ({ url, capture }) => <UrlLink job={job} url={url} capture={capture} />,
          },
        ]}
      />
    </>
  );
}

export function Records({ job }: { job: JobDetails }) {
  const names = job.options.extract?.map(ruleName);
  if (job.isExtracting)
    return (
      <Panel>
        <Empty
          icon={Table2}
          title="New rules are being applied"
          description="The records appear here when that is done."
        />
      </Panel>
    );
  return (
    <Panel flush>
      {names ? (
        <RecordTable job={job} names={names} />
      ) : (
        <Empty
          icon={Table2}
          title="This job has no rules for records"
          description="Rules turn its stored pages into a table, with no need to fetch them again."
        >
          <SelectButton job={job} />
        </Empty>
      )}
    </Panel>
  );
}

export function Urls({ job }: { job: JobDetails }) {
  const { reason } = useAddress();
  const list = useResults<UrlRow>(job, '/urls', { reason });
  const reasons = Object.entries({ ...(reason && { [reason]: 0 }), ...job.reasons });
  return (
    <Panel flush>
      <Toolbar>
        <SearchBox label="Search URLs" />
        <FilterSelect
          name="reason"
          label="Reason"
          choices={[
            ['', 'All reasons'],
            ...reasons.map(([one, count]): [string, string] => [one, `${one} (${formatCount(count)})`]),
          ]}
        />
      </Toolbar>
      <PagedTable
        label="URLs"
        list={list}
        keyOf={({ url }) => url}
        empty={<Empty icon={Link2} title={reason ? 'No URL has that reason' : `No URLs${yet(job)}`} />}
        columns={[
          { title: 'URL', kind: 'long', cell: ({ url }) => <UrlLink job={job} url={url} /> },
          { title: 'Reason', cell: (row) => <ReasonBadge reason={row.reason} /> },
          { title: 'Status', kind: 'number', secondary: true, cell: ({ status }) => status },
          { title: 'Depth', kind: 'number', secondary: true, cell: ({ depth }) => depth },
          {
            title: 'Detail',
            kind: 'long',
            secondary: true,
            cell: ({ detail, redirectTo }) => <Dimmed>{redirectTo ? `To ${redirectTo}` : detail}</Dimmed>,
          },
          {
            title: 'Actions',
            kind: 'actions',
            cell: (row) => <RetryButton job={job} reason={row.reason} url={row.url} />,
          },
        ]}
      />
    </Panel>
  );
}
