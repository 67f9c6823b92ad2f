import { Text, TextInput } from '@mantine/core';
import type { JobDetails } from '@pentapod/contracts/api/jobs';
import { updateJob } from '../api/jobs.ts';
import { Dialog, useDialogForm } from '../ui/action.tsx';
import { numberIn } from '../ui/format.ts';
import { FormError } from '../ui/refusal.tsx';

const FIELDS = [
  { name: 'delayMs', label: 'Delay between requests to a host, in ms', unset: 'Adaptive' },
  { name: 'hostConcurrency', label: 'Requests to a host at once', unset: '1' },
  { name: 'maxBytesPerSecond', label: 'Most bytes a second', unset: 'No limit' },
  { name: 'maxPages', label: 'Most pages', unset: 'No limit' },
  { name: 'maxDepth', label: 'Most links from a seed', unset: 'No limit' },
] as const;

export function PaceDialog({ job: { id, options }, onClose }: { job: JobDetails; onClose: () => void }) {
  // Only what was typed is sent, so that nobody else's change to another field is undone.
  const { input, error, submission } = useDialogForm(async (typed) => {
    const changes = Object.entries(typed).map(([name, text]) => [name, numberIn(text) ?? null] as const);
    if (changes.length > 0) await updateJob(id, Object.fromEntries(changes));
    onClose();
  });
  return (
    <Dialog title="Change the pace and limits" action="Apply" {...submission} onClose={onClose}>
      {FIELDS.map(({ name, label, unset }, index) => (
        <TextInput
          key={name}
          label={label}
          placeholder={unset}
          inputMode="numeric"
          data-autofocus={index === 0 || undefined}
          {...input(name, options[name])}
        />
      ))}
      <Text size="xs" c="dimmed">
        Every fetcher follows within seconds. Lower the delay only on sites that you run.
      </Text>
      <FormError error={error} fields={FIELDS.map(({ name }) => name)} />
    </Dialog>
  );
}
