// Tables that the server searches, sorts and pages.
import {
  Button,
  Group,
  Loader,
  NativeSelect,
  Table,
  Text,
  TextInput,
  UnstyledButton,
  VisuallyHidden,
} from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, ChevronsUpDown, Search, SearchX } from 'lucide-react';
import { useState, type PointerEvent, type ReactNode } from 'react';
import { navigate, useHistoryState } from 'wouter/use-browser-location';
import type { Page } from '../api/lists.ts';
import { addressWith, setFilter, useAddress } from './address.ts';
import { Empty, Loaded, Loading } from './states.tsx';
import classes from './table.module.css';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `long` takes the spare width and is cut to fit. The title of `actions` is only for screen readers. */
  kind?: 'long' | 'number' | 'actions';
  /** Left out on a phone. */
  secondary?: boolean;
  sort?: { direction: 'ascending' | 'descending' | undefined; toggle: () => void };
}

const SORT_ICONS = { ascending: ArrowUp, descending: ArrowDown, none: ChevronsUpDown };

function Heading<Row>({ column: { title, kind, sort } }: { column: Column<Row> }) {
  if (kind === 'actions') return <VisuallyHidden>{title}</VisuallyHidden>;
  if (!sort) return title;
  const Icon = SORT_ICONS[sort.direction ?? 'none'];
  return (
    <UnstyledButton className={classes.sort} onClick={sort.toggle}>
      {title}
      <Icon size={12} />
    </UnstyledButton>
  );
}

function showIfCut({ currentTarget: cell }: PointerEvent<HTMLElement>): void {
  cell.title = cell.scrollWidth > cell.clientWidth ? cell.innerText.slice(0, 1000) : '';
}

interface DataTableProps<Row> {
  label: string;
  /** `false` stands for a column that does not apply. */
  columns: (Column<Row> | false)[];
  rows: Row[];
  /** Needed if rows move, so that a row keeps its focus and its open dialog. */
  keyOf?: (row: Row) => string;
  /** Shown in place of a table with no rows. */
  empty?: ReactNode;
}

export function DataTable<Row>({ label, columns, rows, keyOf, empty }: DataTableProps<Row>) {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  const longWidth = `${Math.floor(100 / (shown.filter(({ kind }) => kind === 'long').length || 1))}%`;
  const traits = ({ kind, secondary }: Column<Row>) => ({
    'data-kind': kind,
    'data-secondary': secondary || undefined,
  });
  return (
    // It takes the focus so that the arrow keys can scroll a table that is wider than the screen.
    <div className={classes.scroll} tabIndex={0} role="group" aria-label={label}>
      <Table
        highlightOnHover
        verticalSpacing={7}
        horizontalSpacing="sm"
        style={{ '--long-width': longWidth }}
        className={classes.table}
        aria-label={label}
      >
        <Table.Thead>
          <Table.Tr>
            {shown.map((column, index) => (
              <Table.Th key={index} scope="col" aria-sort={column.sort?.direction} {...traits(column)}>
                <Heading column={column} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, place) => (
            <Table.Tr key={keyOf?.(row) ?? place}>
              {shown.map((column, index) => (
                <td key={index} {...traits(column)}>
                  {column.kind === 'long' ? <div onPointerEnter={showIfCut}>{column.cell(row)}</div> : column.cell(row)}
                </td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

/** A cursor leads only forwards, so the cursors of the pages before are kept with the browser's history entry. */
export function Pager({ next }: { next: string | null }) {
  const { cursor } = useAddress();
  const earlier = useHistoryState<{ cursors?: string[] } | null>()?.cursors;
  if (!cursor && !next) return null;
  const go = (to: string | undefined, cursors: string[] | undefined) =>
    navigate(addressWith({ cursor: to }), { state: { cursors } });
  const trail = cursor ? earlier : [];
  return (
    <Group component="nav" aria-label="Pages of the table" className={classes.pager} gap="xs" px="md" py="xs">
      <Text size="xs" c="dimmed" flex={1}>
        {trail && `Page ${trail.length + 1}`}
      </Text>
      <Button variant="default" size="xs" disabled={!cursor} onClick={() => go(trail?.at(-1), trail?.slice(0, -1))}>
        {trail ? 'Previous' : 'First'}
      </Button>
      <Button
        variant="default"
        size="xs"
        disabled={!next}
        onClick={() => go(next ?? '', trail && [...trail, cursor ?? ''])}
      >
        Next
      </Button>
    </Group>
  );
}

/** The page that `useList` has read, with the way to the others. */
export function PagedTable<Row>({
  list,
  whileLooking = <Loading />,
  ...table
}: Omit<DataTableProps<Row>, 'rows'> & { list: UseQueryResult<Page<Row>>; whileLooking?: ReactNode }) {
  const { search } = useAddress();
  const noMatch = <Empty icon={SearchX} title="Nothing matches" description="Try other words, or clear the search." />;
  const looking = search ? <Loading>Searching. In a large job that takes a while.</Loading> : whileLooking;
  if (list.isPending) return looking;
  return (
    <Loaded query={list}>
      {({ items, next }) => (
        <div aria-busy={list.isPlaceholderData} className={classes.page}>
          {list.isPlaceholderData && items.length > 0 && (
            <Loader size={14} color="gray.5" className={classes.spinner} />
          )}
          <DataTable
            {...table}
            rows={items}
            empty={list.isPlaceholderData ? looking : search ? noMatch : table.empty}
          />
          <Pager next={next} />
        </div>
      )}
    </Loaded>
  );
}

/** Keeps what is typed in the address, as `search`. */
export function SearchBox({ label }: { label: string }) {
  const { search = '' } = useAddress();
  const [typing, setTyping] = useState<string>();
  const apply = useDebouncedCallback((text: string) => setFilter({ search: text.trim() }), 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={15} />}
      flex="1 1 9rem"
      value={typing ?? search}
      onChange={({ target: { value } }) => {
        setTyping(value);
        apply(value);
      }}
      onBlur={() => {
        apply.flush();
        setTyping(undefined);
      }}
    />
  );
}

/** Keeps the choice in the address, as `name`. The first choice is the default, and has no value. */
export function FilterSelect({
  name,
  label,
  choices,
}: {
  name: string;
  label: string;
  choices: [value: string, label: string][];
}) {
  return (
    <NativeSelect
      aria-label={label}
      value={useAddress()[name] ?? ''}
      data={choices.map(([value, words]) => ({ value, label: words }))}
      onChange={({ target }) => setFilter({ [name]: target.value })}
    />
  );
}

export const Toolbar = ({ children }: { children: ReactNode }) => (
  <Group gap="xs" p="sm">
    {children}
  </Group>
);
