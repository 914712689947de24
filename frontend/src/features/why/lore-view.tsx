import { Group, Stack, Text, Title } from '@mantine/core';

import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import type { Schema } from '@/lib/api';
import { formatCount, formatPercent } from '@/lib/format';
import { useWorkspace } from '@/lib/workspace';

import type { Question } from './sides';
import { Statement } from './statement';
import shared from './why.module.css';
import { Answered } from './answered';
import { Fidelity } from './fidelity';
import classes from './methods.module.css';
import { useLore } from './method-queries';
import { TryButton } from './try-button';

const HELP =
  'LORE breeds rows near this one, some with its prediction and some without, and fits a decision tree to them. The rule is this row’s path through the tree. The ways out are the nearest other paths, each tried on the model.';

export function LoreResult({ question, lore }: { question: Question; lore: Schema<'Lore'> }) {
  const target = useWorkspace().dataset.setup.target ?? 'prediction';
  const relation = question.model.task === 'regression' ? 'is' : '=';
  const outcome = (rule: Schema<'LoreRule'>) => `${target} ${relation} ${rule.predicted}`;
  const judged = lore.held_out > 0 ? `${formatCount(lore.held_out)} held-out` : 'all the';
  return (
    <Stack gap="sm">
      <Fidelity
        result={lore}
        meaning={(share) => `The tree agrees with the model on ${share} of ${judged} neighbours.`}
      />
      <Notes notes={lore.notes} />
      <div className={shared.rule} data-lit>
        <Statement pattern={lore.rule.pattern} outcome={outcome(lore.rule)} />
        <Text size="xs" c="dimmed">
          Holds for {formatPercent(lore.rule.precision, 0)} of the neighbours that meet it
        </Text>
      </div>
      {lore.counterfactual_rules.length > 0 && (
        <>
          <Title order={3} size="h4">
            Ways out, with the rest of the row unchanged
          </Title>
          <ul className={classes.cards} aria-label="Counterfactual rules">
            {lore.counterfactual_rules.map((rule, index) => (
              <li key={index} className={shared.rule}>
                <Statement pattern={rule.changes} outcome={outcome(rule)} />
                <Group justify="space-between" gap={4}>
                  <Text size="xs" c="dimmed">
                    Held in {formatPercent(rule.precision, 0)} of trials
                  </Text>
                  <TryButton question={question} changes={Object.entries(rule.example)} />
                </Group>
              </li>
            ))}
          </ul>
        </>
      )}
    </Stack>
  );
}

export function LoreView({ question }: { question: Question }) {
  const query = useLore(question);
  return (
    <Panel title="The rule that this row follows" help={HELP}>
      <Answered query={query}>{(lore) => <LoreResult {...{ question, lore }} />}</Answered>
    </Panel>
  );
}
