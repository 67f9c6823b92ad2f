// An export as a download. The browser streams it to disk, with a ticket in its URL and never the key.
import { Checkbox, NativeSelect, Text } from '@mantine/core';
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import type { Ticket } from '@pentapod/contracts/api/results';
import { hasFollow } from '@pentapod/contracts/jobs/extract-spec';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { request } from '../api/client.ts';
import { isUnderWay, jobPath } from '../api/jobs.ts';
import { Dialog } from '../ui/action.tsx';
import { FormError } from '../ui/refusal.tsx';

const ROW_FORMATS = { csv: 'CSV', tsv: 'TSV', jsonl: 'JSON Lines', json: 'JSON', parquet: 'Parquet' };
const PAGE_FORMATS = {
  md: 'Markdown files, in a ZIP',
  files: 'The files as fetched, in a ZIP',
  wacz: 'WACZ web archive',
  warc: 'WARC web archive',
};

interface Choice {
  label: string;
  query: { what: string; fields?: string; join?: string };
}

function choicesFor({ options: { extract, refreshOf }, finishedAt }: JobDetails): Choice[] {
  const hasDetails = extract && extract.length > 1 && extract.some(({ fields }) => hasFollow(fields));
  const all: (Choice | false)[] = [
    Boolean(hasDetails) && {
      label: 'Records, each joined with its detail page',
      query: { what: 'records', join: 'link' },
    },
    Boolean(extract) && { label: 'Records', query: { what: 'records' } },
    Boolean(extract) && { label: 'Records, in one row for each seed', query: { what: 'records', join: 'seed' } },
    { label: 'Pages', query: { what: 'pages' } },
    { label: 'Pages with their Markdown', query: { what: 'pages', fields: 'url,title,fetchedAt,markdown' } },
    Boolean(refreshOf && finishedAt) && { label: 'Changes', query: { what: 'changes' } },
    { label: 'URLs', query: { what: 'urls' } },
    { label: 'Links', query: { what: 'links' } },
    { label: 'Broken links', query: { what: 'broken' } },
    { label: 'Seeds', query: { what: 'seeds' } },
  ];
  return all.filter((choice) => choice !== false);
}

/** What the job was evidently made for. */
function likelyWanted({ options }: JobDetails): { label?: string; format: string } {
  if (options.extract) return { format: 'csv' };
  if (options.checkLinks) return { label: 'Broken links', format: 'csv' };
  return { format: options.assets ? 'wacz' : options.keep ? 'md' : 'csv' };
}

export function DownloadDialog({ job, onClose }: { job: JobDetails; onClose: () => void }) {
  const choices = choicesFor(job);
  const [wanted, setWanted] = useState(likelyWanted(job));
  const [distinct, setDistinct] = useState(false);
  const choice = choices.find(({ label }) => label === wanted.label) ?? choices[0];
  const formats = { ...ROW_FORMATS, ...(choice?.label === 'Pages' && PAGE_FORMATS) };
  const format = wanted.format in formats ? wanted.format : 'csv';
  const hasDuplicates = choice?.query.what === 'pages';
  const download = useMutation({
    async mutationFn() {
      const body = { ...choice?.query, format, distinct: (hasDuplicates && distinct) || undefined };
      const { url } = await request<Ticket>('POST', jobPath(job.id, '/tickets'), { body });
      Object.assign(document.createElement('a'), { href: url, download: '' }).click();
    },
    onSuccess: onClose,
  });
  return (
    <Dialog
      title="Download"
      action="Download"
      busy={download.isPending}
      onSubmit={() => download.mutate()}
      onClose={onClose}
    >
      <NativeSelect
        label="What"
        data-autofocus
        data={choices.map(({ label }) => label)}
        value={choice?.label}
        onChange={({ target }) => setWanted({ format, label: target.value })}
      />
      <NativeSelect
        label="Format"
        data={Object.entries(formats).map(([value, label]) => ({ value, label }))}
        value={format}
        onChange={({ target }) => setWanted({ ...wanted, format: target.value })}
      />
      {hasDuplicates && (
        <Checkbox
          label="Leave out duplicates"
          checked={distinct}
          onChange={({ target }) => setDistinct(target.checked)}
        />
      )}
      {isUnderWay(job) && <Text c="dimmed">The job has not ended, so the file has only what is stored so far.</Text>}
      <FormError error={download.error} />
    </Dialog>
  );
}
