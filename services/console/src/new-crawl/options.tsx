// The inputs for the job's options.
import { Badge, Checkbox, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { errorAt } from '../ui/refusal.tsx';
import { Panel } from '../ui/screen.tsx';
import type { Values } from './draft.ts';
import { FIELD_GROUPS, type Field } from './fields.ts';
import classes from './new-crawl.module.css';

interface OptionProps {
  values: Values;
  error: Error | null;
  onChange: (name: string, value: Values[string]) => void;
}

/** The description stands below, so that inputs side by side stay level. */
export const HELP_BELOW: { inputWrapperOrder: ('label' | 'input' | 'error' | 'description')[] } = {
  inputWrapperOrder: ['label', 'input', 'error', 'description'],
};

/** An example must not look like a value that is set. In the other kinds, the placeholder is the default. */
const EXAMPLE_MARKS: Partial<Record<Field['kind'], string>> = {
  words: 'Such as ',
  lines: 'Such as ',
  yaml: '# For example\n',
};

function OptionInput({ field, values, error, onChange }: OptionProps & { field: Field }) {
  const { name, label, description, kind, choices, example } = field;
  const value = values[name];
  const about = { label, description, error: errorAt(error, name) };
  if (kind === 'switch')
    return (
      <Checkbox
        {...about}
        aria-invalid={Boolean(about.error)}
        checked={value === true}
        onChange={({ target }) => onChange(name, target.checked)}
      />
    );
  const input = {
    ...about,
    ...HELP_BELOW,
    value: String(value ?? ''),
    onChange: ({ target }: { target: { value: string } }) => onChange(name, target.value),
  };
  if (kind === 'choice') return <NativeSelect {...input} data={choices} />;
  const placeholder = example && (EXAMPLE_MARKS[kind] ?? '') + example;
  const typed = { ...input, placeholder, spellCheck: false, autoCapitalize: 'off' };
  if (kind === 'lines')
    return (
      <Textarea
        {...typed}
        description={`${description} One to a line.`}
        rows={2}
        resize="vertical"
        className={classes.code}
      />
    );
  if (kind !== 'yaml') return <TextInput {...typed} inputMode={kind === 'number' ? 'decimal' : undefined} />;
  const rows = Math.min(16, Math.max(2, (input.value || (placeholder ?? '')).split('\n').length));
  return (
    <Textarea
      {...typed}
      description={`${description} In YAML or JSON.`}
      rows={rows}
      resize="vertical"
      className={`${classes.code} ${classes.wide}`}
    />
  );
}

export function OptionInputs({ fields, ...props }: OptionProps & { fields: Field[] }) {
  return (
    <div className={classes.fields}>
      {fields.map((field) => (
        <OptionInput key={field.name} field={field} {...props} />
      ))}
    </div>
  );
}

/** Its inputs are left out until it is opened or one has an error, since every key press draws all of them again. */
function OptionGroup({ title, fields, ...props }: OptionProps & { title: string; fields: Field[] }) {
  const [wasOpened, setWasOpened] = useState(false);
  const set = fields.filter(({ name }) => props.values[name]).length;
  const hasError = fields.some(({ name }) => errorAt(props.error, name));
  const open = () => setWasOpened(true);
  return (
    <details className={classes.group} onToggle={open}>
      <summary onClick={open}>
        <ChevronRight size={14} />
        {title}
        {set > 0 && <Badge component="span">{set} set</Badge>}
      </summary>
      {(wasOpened || hasError) && <OptionInputs fields={fields} {...props} />}
    </details>
  );
}

/** Apart from those named in `without`, which the form shows higher up. */
export function OtherOptions({ without, ...props }: OptionProps & { without: string[] }) {
  return (
    <Panel flush title="All other options">
      {Object.entries(FIELD_GROUPS).map(([title, all]) => (
        <OptionGroup key={title} title={title} fields={all.filter(({ name }) => !without.includes(name))} {...props} />
      ))}
    </Panel>
  );
}
