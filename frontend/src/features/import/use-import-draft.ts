import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';

import { api, unwrap, type Schema } from '@/lib/api';
import { SINGLE_ROLES } from '@/lib/roles';
import { inUpload } from '@/lib/uploads';

type Reading = Schema<'Reading'>;
type Setup = Schema<'Setup'>;
export type ForcedKind = NonNullable<Reading['kinds']>[string];

/** Drop the choices about columns that another way of reading the file no longer has. */
export function fitSetup(setup: Setup, columns: { name: string }[]): Setup {
  const has = (name?: string | null) => columns.some((column) => column.name === name);
  const fitted = { ...setup, ignored: setup.ignored?.filter(has) ?? [] };
  for (const role of SINGLE_ROLES) if (!has(fitted[role])) fitted[role] = null;
  return fitted.target === null ? { ...fitted, positive: null, task: null } : fitted;
}

/** How an upload is to be read and set up, and what it looks like when it is. */
export function useImportDraft(uploadId: number) {
  const [reading, setReading] = useState<Reading>({});
  const [chosen, setSetup] = useState<Setup>();
  const [body] = useDebouncedValue(reading, 200);
  const query = useQuery({
    queryKey: ['preview', uploadId, body],
    queryFn: ({ signal }) =>
      unwrap(api.POST('/api/uploads/{upload_id}/preview', { ...inUpload(uploadId), body, signal })),
  });

  // The last good preview stays, so that the choice which broke it can be taken back.
  const [preview, setPreview] = useState(query.data);
  if (query.data && query.data !== preview) setPreview(query.data);

  return {
    reading,
    preview,
    error: query.error,
    loading: query.isPending || body !== reading,
    setup: preview ? fitSetup(chosen ?? preview.setup, preview.columns) : {},
    setSetup,
    changeReading: (changes: Reading) => {
      const renames = ['separator', 'header_row', 'sheet'].some((option) => option in changes);
      setReading({ ...reading, ...changes, ...(renames && { kinds: null }) });
    },
    kindOf: ({ name, kind }: Schema<'Column'>) =>
      new Map(Object.entries(reading.kinds ?? {})).get(name) ?? kind,
    forceKind: (name: string, kind: ForcedKind) =>
      setReading({ ...reading, kinds: { ...reading.kinds, [name]: kind } }),
  };
}
