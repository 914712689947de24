import { Box, SimpleGrid, Text } from '@mantine/core';

import type { Schema } from '@/lib/api';

/** The setup, for someone who cannot change it. */
export function SetupFacts({ dataset: { setup, positive } }: { dataset: Schema<'Dataset'> }) {
  const facts = {
    Target: setup.target,
    Prediction: setup.prediction,
    'Positive class': positive,
    Score: setup.score,
  };
  return (
    <SimpleGrid component="dl" cols={4} m={0}>
      {Object.entries(facts).map(([label, value]) => (
        <Box key={label} style={{ overflowWrap: 'anywhere' }}>
          <Text component="dt" size="xs" c="dimmed">
            {label}
          </Text>
          <Text component="dd" size="sm" fw={500}>
            {value ?? '–'}
          </Text>
        </Box>
      ))}
    </SimpleGrid>
  );
}
