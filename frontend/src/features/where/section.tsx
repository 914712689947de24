import { Group, Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';

import { Help } from '@/components/help';

interface Props {
  title: string;
  help: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, help, action, children }: Props) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <Group gap={6} mih={30} mb={2}>
        <Title id={id} order={3} size="h4">
          {title}
        </Title>
        <Help>{help}</Help>
        <Group ml="auto">{action}</Group>
      </Group>
      {children}
    </section>
  );
}
