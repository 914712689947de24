import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';

import { api, unwrap, type Schema } from '@/lib/api';
import { inDataset } from '@/lib/queries';

export type Choices = (string | null)[];

/** Make one choice. Whoever held that value gets the one given up, so that two can be swapped. */
export function assign(choices: Choices, index: number, value: string | null): Choices {
  const previous = choices[index] ?? null;
  return choices.map((held, at) => (at === index ? value : held === value ? previous : held));
}

function complete(choices: Choices | undefined): string[] | undefined {
  return choices?.length && choices.every((choice) => choice !== null) ? choices : undefined;
}

function checkQuery(datasetId: number, body: Schema<'Attachment'>) {
  const request = { ...inDataset(datasetId), body };
  return {
    queryKey: ['model-check', datasetId, body],
    queryFn: () => unwrap(api.POST('/api/datasets/{dataset_id}/model-checks', request)),
    gcTime: 0,
  };
}

/** How an uploaded model maps to the table: as proposed, and as the user has corrected it. */
export function useMapping(datasetId: number, uploadId: number, trust: boolean) {
  const [edits, setEdits] = useState<{ features?: Choices; classes?: Choices }>({});
  const upload = { upload_id: uploadId, trust };
  const proposal = useQuery(checkQuery(datasetId, upload));
  const edited = { features: complete(edits.features), classes: complete(edits.classes) };
  const check = useQuery({
    ...checkQuery(datasetId, { ...upload, ...edited }),
    placeholderData: keepPreviousData,
  });

  const known = check.data ?? proposal.data;
  const features = edits.features ?? known?.inputs.map(({ column }) => column) ?? [];
  const classes = edits.classes ?? known?.classes.map(({ label }) => label) ?? [];
  const filled = ![...features, ...classes].includes(null);
  return {
    proposal,
    check,
    features,
    classes,
    setFeatures: (next: Choices) => setEdits({ ...edits, features: next }),
    setClasses: (next: Choices) => setEdits({ ...edits, classes: next }),
    /** What to send, once the mapping on the screen has passed its check. */
    attachment:
      filled && !check.isFetching && check.data?.problems.length === 0
        ? { ...upload, features: complete(features), classes: complete(classes) }
        : null,
  };
}
