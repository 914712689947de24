import { Badge, Group, Select, Stack, Text, Title } from '@mantine/core';
import { IconArrowRight } from '@tabler/icons-react';
import { useState } from 'react';

import { Paged } from '@/components/paged';

import { assign, type Choices } from './use-mapping';

interface Props {
  title: string;
  /** What the table's side is called. */
  noun: string;
  names: string[];
  options: string[];
  choices: Choices;
  guessed: boolean;
  onChange: (choices: Choices) => void;
}

/** The model's names on the left, and what each stands for in the table on the right. */
export function MappingList({ title, noun, names, options, choices, guessed, onChange }: Props) {
  // What needs attention comes first, and stays put while it is corrected.
  const [order] = useState(() =>
    [...names.keys()].sort((a, b) => Number(choices[a] !== null) - Number(choices[b] !== null)),
  );
  const missing = choices.filter((choice) => choice === null).length;
  const data = [...new Set([...options, ...choices.filter((choice) => choice !== null)])];
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <Title order={3} size="h4">
          {title}
        </Title>
        <Badge color={missing ? 'red' : guessed ? 'orange' : 'teal'}>
          {missing ? `${missing} unmatched` : guessed ? 'Guessed' : 'Matched'}
        </Badge>
      </Group>
      <Paged items={order} size={6}>
        {(page) =>
          page.map((index) => (
            <Group key={index} gap="xs" wrap="nowrap">
              <Text size="sm" flex={2} truncate title={names[index]}>
                {names[index]}
              </Text>
              <IconArrowRight size={14} color="var(--mantine-color-dimmed)" aria-hidden />
              <Select
                size="xs"
                flex={3}
                aria-label={`${noun} for ${names[index]}`}
                placeholder={`Choose a ${noun.toLowerCase()}`}
                searchable
                limit={200}
                allowDeselect={false}
                data={data}
                value={choices[index] ?? null}
                error={choices[index] === null}
                onChange={(value) => onChange(assign(choices, index, value))}
              />
            </Group>
          ))
        }
      </Paged>
    </Stack>
  );
}
