import { Badge, Box, Group, Paper, Text, Title } from '@mantine/core';
import { IconCheck, IconX } from '@tabler/icons-react';

import { Stat } from '@/components/stat';
import { ThresholdControl } from '@/components/threshold-control';
import type { Schema } from '@/lib/api';
import { formatNumber, formatSigned, plural } from '@/lib/format';
import { useWorkspace } from '@/lib/workspace';

import { Probabilities } from './probabilities';
import { subjectName, useIsTrainingRow, type Subject } from './subject';

type Prediction = Schema<'Prediction'>;

interface Props {
  model: Schema<'Model'>;
  subject: Subject;
  now: Prediction | undefined;
  before: Prediction | undefined;
}

export function outcomeText(outcome: string | number): string {
  return typeof outcome === 'number' ? formatNumber(outcome) : outcome;
}

function Truth({ row: { actual, mistake, error } }: { row: Schema<'Row'> }) {
  if (actual === null) return null;
  const Icon = mistake ? IconX : IconCheck;
  return (
    <Group gap="xs">
      <Text size="sm" c="dimmed">
        True {typeof actual === 'number' ? 'value' : 'class'}: <b>{outcomeText(actual)}</b>
        {error !== null && `, so the error is ${formatSigned(error)}`}
      </Text>
      {mistake !== null && (
        <Badge color={mistake ? 'red' : 'teal'} leftSection={<Icon size={12} />}>
          {mistake ? 'Mistake' : 'Correct'}
        </Badge>
      )}
    </Group>
  );
}

/** What the model says of the row and, after an edit, what it said before. */
export function Verdict({ model, subject, now, before }: Props) {
  const { dataset } = useWorkspace();
  const { row, edits } = subject;
  const trained = useIsTrainingRow(model, row?.position ?? null);
  const edited = row !== null && edits.length > 0;
  const same = before?.predicted === now?.predicted;
  return (
    <Paper component="section" aria-label="Prediction" withBorder px="md" py="sm">
      <Group gap="xl" align="center" mih={84}>
        <Box flex="1 1 220px" miw={0} style={{ overflowWrap: 'anywhere' }}>
          <Group gap="xs">
            <Title order={1} size="h3">
              {subjectName(subject)}
            </Title>
            {edited && <Badge>{plural(edits.length, 'value')} changed</Badge>}
            {trained && <Badge color="gray">Training row</Badge>}
          </Group>
          <Text fz={22} lh={1.5} aria-live="polite">
            <Text span inherit c="dimmed">
              Predicted{dataset.setup.target != null && ` ${dataset.setup.target}`}:{' '}
            </Text>
            <b>{now ? outcomeText(now.predicted) : '…'}</b>
          </Text>
          {row && !edited && <Truth row={row} />}
          {before && (
            <Text size="sm" c="dimmed">
              Before your changes: <b>{outcomeText(before.predicted)}</b>
              {now && same && ', the same'}
            </Text>
          )}
        </Box>
        {model.task === 'classification' && (
          <Box flex="1 1 260px" maw={400}>
            <Probabilities labels={model.classes} now={now} before={before} />
          </Box>
        )}
        {typeof now?.predicted === 'number' && typeof before?.predicted === 'number' && (
          <Stat label="Change" value={formatSigned(now.predicted - before.predicted)} />
        )}
        <ThresholdControl key={model.id} dataset={dataset} model={model} />
      </Group>
    </Paper>
  );
}
