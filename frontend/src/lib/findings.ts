import { useQuery } from '@tanstack/react-query';

import { api, unwrap } from './api';
import { inDataset } from './queries';

export function useFindings(datasetId: number, enabled = true) {
  return useQuery({
    queryKey: ['saved-findings', datasetId],
    queryFn: () =>
      unwrap(api.GET('/api/datasets/{dataset_id}/saved-findings', inDataset(datasetId))),
    enabled,
    staleTime: 0,
  });
}
