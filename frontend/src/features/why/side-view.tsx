import { Group, Skeleton, Stack, Text, Title } from '@mantine/core';

import { useState, type ReactNode } from 'react';

import { DivergingBars } from '@/components/diverging-bars';
import { Notes } from '@/components/notes';
import { Problem } from '@/components/problem';
import { differenceFormat, explainedQuantity } from '@/lib/differences';
import { usePalette } from '@/lib/palette';
import { useWorkspace } from '@/lib/workspace';

import { attributeBars, litKeys, ruleBars, userRuleBars, type Frame } from './plot';
import type { Answer } from './queries';
import { Neighbourhood, RuleCards } from './rule-list';
import { useUserRules } from './selection';
import { AddUserRule, UserRuleCards } from './user-rules';
import classes from './why.module.css';

interface Props {
  answer: Answer;
  frame: Frame;
  narrow: boolean;
  /** What stands under the plot. */
  footer: ReactNode;
}

/** One explanation: its bar plot and its rules. */
export function SideView({ answer, frame, narrow, footer }: Props) {
  const { attributes, ...axes } = frame;
  const { dataset } = useWorkspace();
  const palette = usePalette();
  const [userRules] = useUserRules();
  const [lit, setLit] = useState<string | null>(null);
  const { data: explanation, error, refetch } = answer.explanation;
  if (error) return <Problem error={error} onRetry={refetch} />;
  if (!explanation) return <Skeleton role="status" aria-label="Explaining" h={360} />;

  const own = answer.userRules.map(({ data }) => data);
  const joint = [...ruleBars(explanation), ...userRuleBars(userRules, own)];
  const bars = [
    ...attributeBars(explanation, attributes),
    ...joint.map((bar) => ({ ...bar, color: palette.muted })),
  ];
  const quantity = explainedQuantity(explanation, explanation.for_class, dataset.setup.target);
  const flat = bars.every(({ value }) => !value);
  const lighting = { lit, onLight: setLit };

  return (
    <div className={classes.side} data-narrow={narrow || undefined}>
      <Stack gap="xs">
        {flat ? (
          <Text size="sm">No attribute, left out alone, changes the {quantity}.</Text>
        ) : (
          <DivergingBars
            bars={bars}
            {...axes}
            format={differenceFormat(explanation)}
            axisLabel={`Effect on the ${quantity}`}

            highlight={litKeys(joint, lit)}
            onHover={(key) => setLit(litKeys(joint, key) ? key : null)}
            description="Prediction differences"
            name="explanation"
          />
        )}
        <Group justify="space-between" gap={4}>
          <Neighbourhood explanation={explanation} />
          {!flat && footer}
        </Group>
      </Stack>
      <Stack gap="xs">
        <Group justify="space-between">
          <Title order={3} size="h4">
            Rules
          </Title>
          <AddUserRule attributes={answer.side.model.features} />
        </Group>
        {joint.length > 0 && (
          <ul className={classes.rules} aria-label="Rules">
            <RuleCards explanation={explanation} {...lighting} />
            <UserRuleCards answer={answer} {...lighting} />
          </ul>
        )}
        {explanation.rules.length + explanation.notes.length === 0 && (
          <Text size="sm">No rule holds around this row.</Text>
        )}
        <Notes notes={explanation.notes} />
      </Stack>
    </div>
  );
}
