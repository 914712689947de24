import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';

import type { Schema } from '@/lib/api';
import { rowsQuery } from '@/lib/queries';
import { useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { NEW_ROW, useEdits, type Edits } from './selection';

/** What is explained: a row with its edits or, without a row, the typed values alone. */
export interface Subject {
  row: Schema<'Row'> | null;
  edits: Edits;
}

const FIRST = { offset: 0, limit: 1 };

export function subjectName({ row }: Subject): string {
  return row ? (row.name ?? `Row ${row.position}`) : 'New row';
}

/** The row in the URL, or else the first that passes the filters and the table's search. */
export function useSubject(filters: Schema<'RowQuery'>) {
  const { dataset } = useWorkspace();
  const [choice] = useTextParam('row');
  const [sought] = useTextParam('rows_text');
  const [text] = useDebouncedValue(sought?.trim() ?? '', 250);
  const edits = useEdits();
  const typed = choice === NEW_ROW;
  const position = /^\d{1,9}$/.test(choice ?? '') ? Number(choice) : null;
  const query: Schema<'RowQuery'> =
    position === null
      ? { ...filters, text }
      : { model_id: filters.model_id, subset: 'all', only: [position] };
  const page = useQuery({ ...rowsQuery(dataset.id, query, FIRST), enabled: !typed });
  const row = typed ? null : page.data?.rows[0];
  const known = edits.filter(([name]) => dataset.columns.some((column) => column.name === name));
  const subject: Subject | undefined = row === undefined ? undefined : { row, edits: known };
  return { subject, position, page };
}

export function useIsTrainingRow(model: Schema<'Model'>, position: number | null): boolean {
  const enabled = position !== null && model.training !== null;
  const query = { model_id: model.id, subset: 'explain' as const, only: [position ?? 0] };
  const heldOut = useQuery({ ...rowsQuery(model.dataset_id, query, FIRST), enabled });
  return enabled && heldOut.data?.total === 0;
}
