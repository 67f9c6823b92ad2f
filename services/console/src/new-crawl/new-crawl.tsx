// The form that starts a job, or adds a schedule.
import { Button, Group, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { navigate, useHistoryState } from 'wouter/use-browser-location';
import { ApiError, request, withQuery, type Query } from '../api/client.ts';
import { jobFileQuery, jobPath, submitJob, type JobFields } from '../api/jobs.ts';
import { useMay } from '../api/me.ts';
import { notifyFailure } from '../ui/action.tsx';
import { addressWith, useAddress } from '../ui/address.ts';
import { numberIn } from '../ui/format.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { errorAt, FormError, useRefusal } from '../ui/refusal.tsx';
import { Panel, Screen } from '../ui/screen.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Copies, ScopeTrial } from './aside.tsx';
import type { Timing } from './copies.ts';
import { draftOf, jobOf, NIGHTLY, type Draft, type TypedTiming, type Values } from './draft.ts';
import { FIELDS, MAIN_FIELDS } from './fields.ts';
import { GoalChoice, GOALS } from './goals.tsx';
import classes from './new-crawl.module.css';
import { OptionInputs, OtherOptions } from './options.tsx';
import { Seeds } from './seeds.tsx';

const TimingInputs = onDemand(async () => (await import('./timing.tsx')).TimingInputs);

/** Enough pages to click on, and to try the selectors on others like them. */
const SAMPLE_PAGES = 12;
const FIELD_NAMES = [...FIELDS.map(({ name }) => name), 'seeds', ...Object.keys(NIGHTLY)];

const timingOf = ({ name, cron, timeZone, budget }: TypedTiming): Timing => ({
  name: name.trim(),
  cron,
  timeZone,
  budget: numberIn(budget),
});

/** Resolves with the schedule's address. */
async function addSchedule(job: JobFields, timing: TypedTiming): Promise<string> {
  const { name } = await request<{ name: string }>('POST', '/schedules', { body: { ...timingOf(timing), job } });
  if (timing.runsNow) await request('POST', `/schedules/${name}/run`).catch(notifyFailure);
  return `/schedules/${name}`;
}

/** A field in a closed group is brought into view too. */
function focusFirstError(form: HTMLFormElement | null): void {
  const inputs = [...(form?.querySelectorAll<HTMLElement>('[aria-invalid=true]') ?? [])];
  for (const input of inputs) input.closest('details')?.setAttribute('open', '');
  inputs[0]?.focus();
}

function Form({ start }: { start: JobFields | undefined }) {
  const { goal = start ? (start.extract ? 'table' : undefined) : 'text' } = useAddress();
  const [draft, setDraft] = useState(() => draftOf(start ?? {}));
  const [timing, setTiming] = useState(NIGHTLY);
  const isSchedule = goal === 'changes';
  // What the user has typed wins over what the goal suggests, also after a change of goal.
  const values = useMemo(
    () => ({ ...GOALS[goal ?? '']?.values, ...draft.values, ...(isSchedule && { id: '' }) }),
    [goal, draft.values, isSchedule],
  );
  const { job, problems } = useMemo(() => jobOf({ ...draft, values }), [draft, values]);
  const needsSample = goal === 'table' && !job.extract;

  // It is kept until the job changes, so that pressing the button again after a lost answer starts no second job.
  const attempt = useRef({ job: '', key: '' });
  async function send(fields: JobFields): Promise<string> {
    const text = JSON.stringify(fields);
    if (attempt.current.job !== text)
      attempt.current = { job: text, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    return (await submitJob(fields, attempt.current.key)).id;
  }

  const submit = useMutation({
    async mutationFn() {
      if (problems.length > 0) throw new ApiError(422, 'the job cannot be read', problems);
      if (isSchedule) return addSchedule(job, timing);
      if (!needsSample) return jobPath(await send(job));
      const sample = await send({ ...job, id: undefined, maxPages: SAMPLE_PAGES, keepDays: 1 });
      // What the user typed for these three waits in the address for the full crawl.
      const { id, maxPages, keepDays } = job as Query;
      return withQuery(jobPath(sample, '/select'), { id, maxPages, keepDays });
    },
    onSuccess: (address) => navigate(address),
  });
  const { error, markEdited } = useRefusal(submit.error);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => focusFirstError(submit.error && form.current), [submit.error]);

  function changeSeeds(changes: Partial<Draft>): void {
    setDraft((old) => ({ ...old, ...changes }));
    markEdited('seeds');
  }
  function changeOption(name: string, value: Values[string]): void {
    setDraft((old) => ({ ...old, values: { ...old.values, [name]: value } }));
    markEdited(name);
  }
  function changeTiming(name: keyof TypedTiming, value: string | boolean): void {
    setTiming({ ...timing, [name]: value });
    markEdited(name);
  }
  const inputs = { values, error, onChange: changeOption };
  const ownFields = goal === 'table' ? ['extract'] : [];
  const mainFields = [
    ...MAIN_FIELDS.filter(({ name }) => !(isSchedule && name === 'id')),
    ...FIELDS.filter(({ name }) => ownFields.includes(name)),
  ];

  return (
    <div className={classes.layout}>
      <form
        ref={form}
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          if (!submit.isPending) submit.mutate();
        }}
      >
        <Stack>
          <Panel title="Where to start">
            <Seeds urls={draft.urls} list={draft.list} error={errorAt(error, 'seeds')} onChange={changeSeeds} />
          </Panel>
          <Panel title="What you want">
            <Stack>
              <GoalChoice
                goal={goal}
                onChange={(chosen) =>
                  navigate(addressWith({ goal: chosen }), { replace: true, state: history.state as unknown })
                }
              />
              <OptionInputs fields={mainFields} {...inputs} />
            </Stack>
          </Panel>
          {isSchedule && <TimingInputs timing={timing} error={error} onChange={changeTiming} />}
          <OtherOptions without={ownFields} {...inputs} />
          <FormError error={error} fields={FIELD_NAMES} />
          <Group gap="sm" className={classes.submit}>
            <Button type="submit" loading={submit.isPending}>
              {isSchedule ? 'Create the schedule' : needsSample ? 'Fetch a sample to click on' : 'Start the crawl'}
            </Button>
            {needsSample && (
              <Text size="xs" c="dimmed">
                It fetches {SAMPLE_PAGES} pages at most. Or write the rules yourself, above.
              </Text>
            )}
          </Group>
        </Stack>
      </form>
      <Stack className={classes.aside}>
        <ScopeTrial job={job} />
        <Copies job={job} timing={isSchedule ? timingOf(timing) : undefined} />
      </Stack>
    </div>
  );
}

function FormFromJob({ id }: { id: string }) {
  const file = useQuery({ ...jobFileQuery(id), staleTime: Infinity, gcTime: 0 });
  return (
    <Loaded query={file}>
      {/* Only a refresh takes over seeds that are too many to pass through the browser. */}
      {({ job, hasAllSeeds }) => <Form start={hasAllSeeds ? job : { ...job, seeds: [], refreshOf: id }} />}
    </Loaded>
  );
}

/** It starts from the job that `?from=` names, or from the `job` in the history entry's state. */
export function NewCrawl() {
  const { from } = useAddress();
  const given = useHistoryState<{ job?: JobFields } | null>()?.job;
  const form = from ? <FormFromJob key={from} id={from} /> : <Form start={given} />;
  return (
    <Screen title="New crawl" description={from && `With the seeds and options of ${from}`}>
      {useMay()('user') ? form : <Empty icon={Lock} title="This key cannot start a crawl" />}
    </Screen>
  );
}
