// Where the crawl starts: typed URLs, and a list or spreadsheet that the API reads as the command would.
import { Button, CloseButton, FileButton, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { MAX_UPLOAD_MIB, type UploadedSeeds } from '@pentapod/contracts/api/seed-files';
import { useMutation } from '@tanstack/react-query';
import { FileSpreadsheet, Upload } from 'lucide-react';
import { useRef, useState } from 'react';
import { request } from '../api/client.ts';
import { counted } from '../ui/format.ts';
import { FormError } from '../ui/refusal.tsx';
import type { Draft, SeedList } from './draft.ts';
import classes from './new-crawl.module.css';

async function readList(file: File): Promise<SeedList> {
  if (file.size > MAX_UPLOAD_MIB * 2 ** 20)
    throw new Error(`the file is larger than ${MAX_UPLOAD_MIB} MiB; split it, or give it to pentapod crawl --seeds`);
  const { seeds, notes } = await request<UploadedSeeds>('POST', '/seed-files', {
    query: { name: file.name },
    body: file,
  });
  return { seeds, notes, fileName: file.name };
}

function ListSummary({ list: { seeds, fileName, notes }, onRemove }: { list: SeedList; onRemove: () => void }) {
  const [first] = seeds as (string | { url: string; meta?: object })[];
  const columns = typeof first === 'object' ? Object.keys(first.meta ?? {}) : [];
  const details = [
    `The first is ${typeof first === 'object' ? first.url : first}`,
    ...(columns.length > 0 ? [`Columns kept: ${columns.join(', ')}`] : []),
    ...notes,
  ];
  return (
    <Paper bg="var(--canvas)" p="sm" role="status">
      <Group gap="sm" wrap="nowrap" align="flex-start">
        <FileSpreadsheet size={18} />
        <div style={{ flex: 1 }} className="crawled">
          <Text fw={550}>
            {counted(seeds.length, 'seed')} from {fileName ?? 'the earlier job'}
          </Text>
          {details.map((detail) => (
            <Text key={detail} size="xs" c="dimmed">
              {detail}
            </Text>
          ))}
        </div>
        <CloseButton aria-label="Remove these seeds" onClick={onRemove} />
      </Group>
    </Paper>
  );
}

interface SeedsProps extends Pick<Draft, 'urls' | 'list'> {
  error: string | undefined;
  onChange: (changes: Partial<Draft>) => void;
}

export function Seeds({ urls, list, error, onChange }: SeedsProps) {
  const [isOver, setOver] = useState(false);
  const forgetChoice = useRef<() => void>(null);
  const upload = useMutation({
    mutationFn: readList,
    onSuccess: (read) => onChange({ list: read }),
    // The same file may be chosen again once it has been corrected.
    onSettled: () => forgetChoice.current?.(),
  });
  return (
    <Stack
      gap="xs"
      className={classes.drop}
      data-over={isOver || undefined}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        const [file] = event.dataTransfer.files;
        setOver(false);
        if (!file) return;
        event.preventDefault();
        upload.mutate(file);
      }}
    >
      <Textarea
        aria-label="URLs"
        placeholder="https://example.com/"
        rows={3}
        resize="vertical"
        autoFocus
        spellCheck={false}
        autoCapitalize="off"
        value={urls}
        error={error}
        onChange={({ target }) => onChange({ urls: target.value })}
      />
      <Group justify="space-between" gap="xs">
        <Text size="xs" c="dimmed">
          One URL to a line. Or drop a list, a CSV file or an Excel workbook here.
        </Text>
        <FileButton resetRef={forgetChoice} onChange={(file) => file && upload.mutate(file)}>
          {(props) => (
            <Button
              {...props}
              variant="default"
              size="xs"
              leftSection={<Upload size={14} />}
              loading={upload.isPending}
            >
              Choose a file
            </Button>
          )}
        </FileButton>
      </Group>
      <FormError error={upload.error} />
      {list && <ListSummary list={list} onRemove={() => onChange({ list: undefined })} />}
    </Stack>
  );
}
