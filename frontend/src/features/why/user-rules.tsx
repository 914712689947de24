import { Button, CloseButton, Group, MultiSelect, Popover, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState } from 'react';

import { Problem } from '@/components/problem';
import { differenceFormat } from '@/lib/differences';
import { formatSigned } from '@/lib/format';

import { userRuleKey } from './plot';
import type { Answer } from './queries';
import { RuleCard, type Lighting } from './rule-list';
import { useUserRules } from './selection';

export function UserRuleCards({ answer, ...lighting }: Lighting & { answer: Answer }) {
  const [rules, setRules] = useUserRules();
  return answer.userRules.map(({ data, error, refetch }, index) => (
    <RuleCard
      key={index}
      {...lighting}
      barKey={userRuleKey(index)}
      title={`Your rule ${index + 1}`}
      aside={
        <>
          {formatSigned(data, differenceFormat(answer.side.model))}
          <CloseButton
            size="xs"
            aria-label={`Remove your rule ${index + 1}`}
            onClick={() => {
              lighting.onLight(null);
              setRules(rules.toSpliced(index, 1));
            }}
          />
        </>
      }
    >
      <Text size="sm">{rules[index]?.join(' + ')}</Text>
      {error && <Problem error={error} onRetry={refetch} />}
    </RuleCard>
  ));
}

export function AddUserRule({ attributes }: { attributes: string[] }) {
  const [rules, setRules] = useUserRules();
  const [picked, setPicked] = useState<string[] | null>(null);
  const rule = attributes.filter((name) => picked?.includes(name));
  const known = rules.some((other) => JSON.stringify(other) === JSON.stringify(rule));
  return (
    <Popover
      opened={picked !== null}
      onDismiss={() => setPicked(null)}
      position="bottom-end"
      width={320}
      shadow="md"
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<IconPlus size={14} />}
          onClick={() => setPicked(picked ? null : [])}
        >
          Try your own rule
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="xs" c="dimmed">
            Pick attributes to see how much their values matter together.
          </Text>
          <Group gap="xs" align="flex-start">
            <MultiSelect
              flex={1}
              miw={0}
              aria-label="Attributes of your rule"
              searchable
              hidePickedOptions
              limit={100}
              comboboxProps={{ withinPortal: false }}
              data={attributes}
              value={picked ?? []}
              onChange={setPicked}
            />
            <Button
              disabled={rule.length === 0}
              onClick={() => {
                if (!known) setRules([...rules, rule]);
                setPicked(null);
              }}
            >
              Add
            </Button>
          </Group>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
