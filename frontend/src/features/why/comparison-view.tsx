import { Badge, Group, Stack, Text } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';

import { DivergingBars } from '@/components/diverging-bars';
import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import type { Schema } from '@/lib/api';
import { sharedRange } from '@/lib/chart-range';
import { differenceFormat, explainedQuantity } from '@/lib/differences';
import { useWorkspace } from '@/lib/workspace';

import { ClassSelect, useChosenClass } from './class-select';
import { attributeBars, mainAttributes, sharedFrame } from './plot';
import { RuleCards } from './rule-list';
import type { Question } from './sides';
import shared from './why.module.css';
import { AgreementTable } from './agreement-table';
import { Answered } from './answered';
import { CounterfactualResult } from './counterfactual-view';
import { LimeResult } from './lime-view';
import { LoreResult } from './lore-view';
import classes from './methods.module.css';
import { useComparison } from './method-queries';

const HELP =
  'The methods ask different questions, so they need not agree. An attribute that all of them point to is a safe part of the explanation. One that a single method names deserves a check in the what-if editor.';

function Sides({ question, found }: { question: Question; found: Schema<'Comparison'> }) {
  const { target } = useWorkspace().dataset.setup;
  const { model } = question;
  const { lace, lime, lore, counterfactuals } = found;
  if (!lace || !lime || !lore || !counterfactuals) return null;
  // Both plots list the same attributes on the same scale.
  const attributes = mainAttributes(
    [lace],
    found.attributes.map(({ attribute }) => attribute),
  );
  const weights = new Map(lime.weights.map(({ feature, weight }) => [feature, weight]));
  const laceBars = attributeBars(lace, attributes).map((bar) => ({ ...bar, error: undefined }));
  const limeBars = laceBars.map((bar, i) => ({
    ...bar,
    value: weights.get(attributes[i] ?? '') ?? null,
  }));
  const range = sharedRange(
    [...laceBars, ...limeBars].flatMap(({ value }) => value),
    false,
  );
  const labelWidth = Math.min(125, sharedFrame([lace], attributes, [], true).labelWidth);
  return (
    <div className={classes.sides}>
      <Panel title="LACE" description="What is lost if a value is unknown">
        <Stack gap="sm">
          <Group gap="4px 8px">
            <Badge color="teal" leftSection={<IconCheck size={12} />}>
              No stand-in
            </Badge>
            <Text size="xs" c="dimmed" flex="1 1 160px">
              These differences are measured on the model itself.
            </Text>
          </Group>
          <DivergingBars
            bars={laceBars}
            {...{ range, labelWidth }}
            format={differenceFormat(model)}
            valueWidth={70}
            axisLabel={`Effect on the ${explainedQuantity(lace, lace.for_class, target)}`}
            description="Prediction differences"
            name="lace"
          />
          {lace.rules.length > 0 && (
            <ul className={shared.rules} aria-label="Rules">
              <RuleCards explanation={lace} lit={null} onLight={() => undefined} />
            </ul>
          )}
          <Notes notes={lace.notes} />
        </Stack>
      </Panel>
      <Panel title="LIME" description="A linear model around this row">
        <LimeResult {...{ model, lime, range, labelWidth }} bars={limeBars} />
      </Panel>
      <Panel title="LORE" description="A decision tree around this row">
        <LoreResult {...{ question, lore }} />
      </Panel>
      <Panel title="Counterfactuals" description="The fewest changes, with nothing locked">
        <CounterfactualResult question={question} found={counterfactuals} />
      </Panel>
    </div>
  );
}

export function ComparisonView({ question }: { question: Question }) {
  const { model } = question;
  const query = useComparison(question, useChosenClass(model));
  return (
    <>
      <Panel title="Where the methods agree" help={HELP} actions={<ClassSelect model={model} />}>
        <Answered query={query}>
          {({ findings: [first, ...rest], attributes }) => (
            <>
              <Text size="sm" mb="xs" style={{ overflowWrap: 'anywhere' }}>
                <b>{first}</b> {rest.join(' ')}
              </Text>
              {attributes.length > 0 && (
                <AgreementTable attributes={attributes} format={differenceFormat(model)} />
              )}
            </>
          )}
        </Answered>
      </Panel>
      {query.data && <Sides question={question} found={query.data} />}
    </>
  );
}
