import { Grid } from '@mantine/core';

import { NoModel } from '@/components/no-model';
import { useWorkspace } from '@/lib/workspace';

import { ScorePanel } from './score-panel';
import { SummaryPanel } from './summary-panel';

export function ModelPage() {
  const { model } = useWorkspace();
  if (!model) return <NoModel />;
  return (
    <Grid key={model.id}>
      <Grid.Col span={{ base: 12, md: 4.5 }}>
        <ScorePanel model={model} />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 7.5 }}>
        <SummaryPanel model={model} />
      </Grid.Col>
    </Grid>
  );
}
