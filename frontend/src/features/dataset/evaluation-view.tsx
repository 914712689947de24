import { Box, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

import { ConfusionMatrix } from '@/components/confusion-matrix';
import { Scores } from '@/components/scores';
import type { Schema } from '@/lib/api';

interface Props {
  evaluation: Schema<'Evaluation'>;
  /** Which rows were scored. */
  caption: string;
  onSelect?: (actual: string, predicted: string) => void;
  children?: ReactNode;
}

export function EvaluationView({ evaluation, caption, onSelect, children }: Props) {
  return (
    <Group align="flex-start" gap="xl">
      <Box flex="1 1 300px" maw={400}>
        <Scores scores={evaluation.scores} />
        <Text size="xs" c="dimmed" mt="xs">
          {caption}
        </Text>
      </Box>
      {evaluation.confusion && (
        <ConfusionMatrix confusion={evaluation.confusion} onSelect={onSelect} />
      )}
      {children}
    </Group>
  );
}
