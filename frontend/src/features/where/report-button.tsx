import { Button, Tooltip } from '@mantine/core';
import { IconFileText } from '@tabler/icons-react';

import { api, download } from '@/lib/api';
import { useAction } from '@/lib/queries';

import { useAnalysis } from './analysis';

export function ReportButton() {
  const { search, measure } = useAnalysis();
  const { mutate, isPending } = useAction(() =>
    download(
      api.POST('/api/searches/{search_id}/report', {
        params: { path: { search_id: search.id } },
        body: { metric: measure.name },
        parseAs: 'blob',
      }),
    ),
  );
  return (
    <Tooltip label="Save the findings, fairness and settings as one HTML file" openDelay={400}>
      <Button
        size="xs"
        variant="default"
        loading={isPending}
        leftSection={<IconFileText size={14} />}
        onClick={() => mutate()}
      >
        Report
      </Button>
    </Tooltip>
  );
}
