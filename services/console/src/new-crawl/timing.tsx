// When a schedule runs.
import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { cronInWords } from '../schedules/cron.ts';
import { errorAt } from '../ui/refusal.tsx';
import { Panel } from '../ui/screen.tsx';
import { NIGHTLY, type TypedTiming } from './draft.ts';
import classes from './new-crawl.module.css';
import { HELP_BELOW } from './options.tsx';

const USUAL_TIMES = [
  { value: '0 * * * *', label: 'Every hour' },
  { value: '0 3 * * *', label: 'Every night' },
  { value: '0 3 * * 1', label: 'Every week' },
  { value: '0 3 1 * *', label: 'Every month' },
];

const ZONES = [...new Set([NIGHTLY.timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])];

export function TimingInputs({
  timing,
  error,
  onChange,
}: {
  timing: TypedTiming;
  error: Error | null;
  onChange: (name: keyof TypedTiming, value: string | boolean) => void;
}) {
  const input = (name: Exclude<keyof TypedTiming, 'runsNow'>) => ({
    ...HELP_BELOW,
    value: timing[name],
    error: errorAt(error, name),
    onChange: ({ target }: { target: { value: string } }) => onChange(name, target.value),
  });
  const isUsual = USUAL_TIMES.some(({ value }) => value === timing.cron);
  return (
    <Panel title="When" description="Each run is compared with the one before.">
      <div className={classes.fields}>
        <TextInput {...input('name')} label="Name of the schedule" placeholder="nightly" spellCheck={false} />
        <NativeSelect
          {...input('cron')}
          error={undefined}
          label="How often"
          data={isUsual ? USUAL_TIMES : [...USUAL_TIMES, { value: timing.cron, label: 'At other times' }]}
        />
        <NativeSelect {...input('timeZone')} label="Time zone" data={ZONES} />
        <TextInput
          {...input('cron')}
          label="As a cron expression"
          spellCheck={false}
          description={cronInWords(timing.cron) ?? 'Minute, hour, day, month and weekday'}
        />
        <TextInput
          {...input('budget')}
          label="Budget"
          placeholder="Every page"
          inputMode="numeric"
          description="The fetches of each later run, spent where change is likeliest."
        />
        <Checkbox
          className={classes.wide}
          label="Make the first run now"
          checked={timing.runsNow}
          onChange={({ target }) => onChange('runsNow', target.checked)}
        />
      </div>
    </Panel>
  );
}
