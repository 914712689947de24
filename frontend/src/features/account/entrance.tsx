import { Box, Paper, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  hint: string;
  onSubmit: () => void;
  children: ReactNode;
}

/** The card that holds a form for someone who is not signed in. */
export function Entrance({ title, hint, onSubmit, children }: Props) {
  return (
    <Paper withBorder maw={420} mx="auto" mt="10vh" p="xl">
      <title>{`${title} · whywhere`}</title>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <Stack>
          <Box>
            <Title order={1}>{title}</Title>
            <Text size="sm" c="dimmed" mt={4}>
              {hint}
            </Text>
          </Box>
          {children}
        </Stack>
      </form>
    </Paper>
  );
}
