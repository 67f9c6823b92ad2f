// Buttons and dialogs that change something.
import { Button, Group, Modal, Stack, Text, type ButtonProps } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { refresh } from '../api/cache.ts';
import { sentence } from './format.ts';
import { errorAt, FormError, useRefusal } from './refusal.tsx';

export const notify = (message: string): void => void notifications.show({ message, role: 'status' });

export const notifyFailure = (error: Error): void =>
  void notifications.show({ message: sentence(error.message), color: 'red', autoClose: false });

/** A change that a form makes. Afterwards the screen is read again. */
export const useChange = <Input = void, Answer = unknown>(change: (input: Input) => Promise<Answer>) =>
  useMutation({ mutationFn: change, onSuccess: refresh });

/** For a dialog of text fields, each named as the API names it. `send` gets those that have been typed in. */
export function useDialogForm(send: (typed: Record<string, string>) => Promise<unknown>) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const change = useChange(() => send(typed));
  const { error, markEdited } = useRefusal(change.error);
  const input = (name: string, initial: string | number = '') => ({
    value: typed[name] ?? initial,
    error: errorAt(error, name),
    onChange: ({ target }: { target: { value: string } }) => {
      setTyped({ ...typed, [name]: target.value });
      markEdited(name);
    },
  });
  return { input, error, submission: { busy: change.isPending, onSubmit: () => change.mutate() } };
}

interface DialogProps {
  title: string;
  /** The words on the button that goes ahead. */
  action: string;
  danger?: boolean;
  busy: boolean;
  disabled?: boolean;
  onSubmit: () => void;
  onClose: () => void;
  size?: string;
  children: ReactNode;
}

/** A form in a dialog. It is open for as long as it is rendered. */
export function Dialog({ title, action, danger, busy, disabled, onSubmit, onClose, size, children }: DialogProps) {
  // The dialog is gone before it could hand the focus back by itself.
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return (
    <Modal opened title={title} size={size} onClose={onClose} closeOnClickOutside={false} returnFocus={false}>
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          onSubmit();
        }}
      >
        <Stack gap="sm">
          {children}
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" onClick={onClose}>
              Go back
            </Button>
            <Button type="submit" color={danger ? 'red' : undefined} loading={busy} disabled={disabled}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

/** If it resolves with text, the user is told that. */
type Act = () => Promise<unknown>;

function tellOutcome(outcome: unknown): void {
  if (typeof outcome === 'string') notify(outcome);
}

interface ConfirmProps extends Pick<DialogProps, 'title' | 'action' | 'onClose' | 'children'> {
  act: Act;
}

/** Asks before doing what cannot be undone. */
export function Confirm({ act, children, ...dialog }: ConfirmProps) {
  const change = useChange(() => act().then(tellOutcome).then(dialog.onClose));
  return (
    <Dialog {...dialog} danger busy={change.isPending} onSubmit={() => change.mutate()}>
      <Text className="crawled">{children}</Text>
      <FormError error={change.error} />
    </Dialog>
  );
}

interface ActionButtonProps extends ButtonProps {
  act: Act;
  /** The question to ask first. */
  confirm?: { title: string; text: string; action: string };
  'aria-label'?: string;
}

export function ActionButton({ act, confirm, ...button }: ActionButtonProps) {
  const [asking, setAsking] = useState(false);
  const change = useChange(() => act().then(tellOutcome, notifyFailure));
  // A disabled button would lose the keyboard's focus, so a second press is passed over instead.
  const start = () => (change.isPending ? undefined : change.mutate());
  return (
    <>
      <Button
        variant="default"
        {...button}
        aria-busy={change.isPending}
        opacity={change.isPending ? 0.6 : undefined}
        onClick={confirm ? () => setAsking(true) : start}
      />
      {confirm && asking && (
        <Confirm title={confirm.title} action={confirm.action} act={act} onClose={() => setAsking(false)}>
          {confirm.text}
        </Confirm>
      )}
    </>
  );
}
