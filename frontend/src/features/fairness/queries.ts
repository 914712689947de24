import { keepPreviousData, useQuery } from '@tanstack/react-query';

import { api, unwrap, type Schema } from '@/lib/api';
import { inDataset } from '@/lib/queries';
import { isTextList, useJsonParam, useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

export type Choices = ReturnType<typeof useChoices>;

/** What to measure. The dataset's marks apply unless the URL names other attributes. */
export function useChoices() {
  const { dataset, model } = useWorkspace();
  const [named] = useJsonParam('sensitive', isTextList);
  const [positive] = useTextParam('positive');
  const [rows] = useTextParam('rows');
  return {
    model_id: model?.id ?? null,
    subset: rows === 'all' ? 'all' : 'explain',
    positive: positive ?? dataset.positive,
    sensitive: named ?? dataset.setup.sensitive ?? [],
  } satisfies Schema<'FairnessOptions'>;
}

export function useFairness(body: Choices) {
  const { dataset } = useWorkspace();
  return useQuery({
    queryKey: ['fairness', dataset.id, body],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST('/api/datasets/{dataset_id}/fairness', { ...inDataset(dataset.id), body, signal }),
      ),
    placeholderData: keepPreviousData,
  });
}
