import { Code, Paper, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';

export function Locked() {
  return (
    <Paper withBorder maw={520} mx="auto" mt={96} p="xl">
      <Stack align="center" ta="center" gap="sm">
        <ThemeIcon size={48} radius="xl" variant="light">
          <IconLock />
        </ThemeIcon>
        <Title order={1}>Open the launch link</Title>
        <Text c="dimmed" size="sm">
          <Code>whywhere serve</Code> prints a link with a token when it starts. Open that link in
          this browser, then reload this page. The token keeps other accounts on this machine away
          from your data.
        </Text>
      </Stack>
    </Paper>
  );
}
