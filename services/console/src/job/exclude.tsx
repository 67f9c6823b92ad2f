// Cuts URLs out of a running job, after showing which.
import { Paper, Text, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import type { UpdatePreview } from '@pentapod/contracts/jobs/update';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { request } from '../api/client.ts';
import { jobPath, updateJob } from '../api/jobs.ts';
import { Dialog, notify, useChange } from '../ui/action.tsx';
import { counted, linesOf } from '../ui/format.ts';
import { errorAt, FormError } from '../ui/refusal.tsx';

function Preview({ preview: { skipped, complete } }: { preview: UpdatePreview }) {
  return (
    <>
      <Text fw={600}>
        This would cut {!complete && 'at least '}
        {counted(skipped.count, 'queued URL')}.
      </Text>
      {skipped.sample.map(({ url }) => (
        <Text key={url} size="xs" c="dimmed" truncate mt={2}>
          {url}
        </Text>
      ))}
    </>
  );
}

export function ExcludeDialog({
  job,
  patterns,
  onClose,
}: {
  job: JobDetails;
  patterns: string[];
  onClose: () => void;
}) {
  const [text, setText] = useState(patterns.join('\n'));
  const [settled] = useDebouncedValue(text, 300);
  const changesFor = (typed: string) => ({ exclude: [...new Set([...job.options.exclude, ...linesOf(typed)])] });
  const preview = useQuery({
    queryKey: ['exclusion', job.id, settled],
    queryFn: ({ signal }) =>
      request<UpdatePreview>('PATCH', jobPath(job.id), { query: { dryRun: true }, body: changesFor(settled), signal }),
    enabled: settled.trim() !== '',
    gcTime: 0,
  });
  const change = useChange(async () => {
    await updateJob(job.id, changesFor(text));
    notify('Those URLs are being skipped.');
    onClose();
  });
  const error = change.error ?? preview.error;
  return (
    <Dialog
      title="Exclude URLs"
      action="Exclude"
      size="lg"
      busy={change.isPending}
      disabled={text.trim() === ''}
      onSubmit={() => change.mutate()}
      onClose={onClose}
    >
      <Textarea
        label="Patterns"
        description="Regular expressions, one a line. Removing one later brings its URLs back."
        data-autofocus
        rows={2}
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        value={text}
        error={errorAt(error, 'exclude')}
        onChange={({ target }) => {
          setText(target.value);
          change.reset();
        }}
      />
      <Paper p="sm" bg="var(--canvas)" mih={96} role="status">
        {preview.data ? (
          <Preview preview={preview.data} />
        ) : (
          <Text c="dimmed">{preview.isFetching ? 'Counting…' : 'What it would cut is shown here.'}</Text>
        )}
      </Paper>
      <FormError error={error} fields={['exclude']} />
    </Dialog>
  );
}
