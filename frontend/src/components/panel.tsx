import { Box, Group, Paper, Text, Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';

import { Help } from './help';

interface Props {
  title?: ReactNode;
  help?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** Let the content reach the edges, as a table should. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, help, description, actions, flush, children }: Props) {
  const id = useId();
  const headed = Boolean(title || actions);
  return (
    <Paper component="section" withBorder miw={0} aria-labelledby={title ? id : undefined}>
      {headed && (
        <Group
          justify="space-between"
          align="flex-start"
          gap="xs"
          px="md"
          pt="md"
          pb={flush ? 'xs' : 'md'}
        >
          <Box flex="1 1 160px" miw={0}>
            <Group gap={6} wrap="nowrap">
              <Title id={id} order={2} size="h3" style={{ overflowWrap: 'anywhere' }}>
                {title}
              </Title>
              {help && <Help>{help}</Help>}
            </Group>
            {description && (
              <Text component="div" size="sm" c="dimmed">
                {description}
              </Text>
            )}
          </Box>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
      )}
      {flush ? (
        <Box style={{ overflow: 'clip', borderRadius: '0 0 7px 7px' }}>{children}</Box>
      ) : (
        <Box p="md" pt={headed ? 0 : 'md'}>
          {children}
        </Box>
      )}
    </Paper>
  );
}
