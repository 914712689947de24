import { ActionIcon, Group, Stack, Text, Tooltip, VisuallyHidden } from '@mantine/core';
import { IconArrowRight, IconLock } from '@tabler/icons-react';

import { Empty } from '@/components/empty';
import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import type { Schema } from '@/lib/api';
import { formatPercent, plural } from '@/lib/format';

import { cellText, MISSING } from './fields';
import type { Question } from './sides';
import { outcomeText } from './verdict';
import shared from './why.module.css';
import { Answered } from './answered';
import classes from './methods.module.css';
import { useCounterfactuals } from './method-queries';
import { TryButton } from './try-button';
import { WishControls } from './wish-controls';
import { useWishes } from './wishes';

const HELP =
  'Each card is this row with as few and as small changes as could be found, checked on the model. Every new value occurs in the data. They show what would change the model’s answer, not what would change the real outcome.';

interface ResultProps {
  question: Question;
  found: Schema<'Counterfactuals'>;
  onLock?: (attribute: string) => void;
}

function Change({ change, onLock }: { change: Schema<'Change'> } & Pick<ResultProps, 'onLock'>) {
  const { attribute, before, after } = change;
  return (
    <Group gap={4} wrap="nowrap" justify="space-between">
      <div>
        <Text size="xs" c="dimmed">
          {attribute}
        </Text>
        {cellText(before) || MISSING} <IconArrowRight size={14} className={classes.arrow} />
        <VisuallyHidden>to</VisuallyHidden> <b>{cellText(after)}</b>
      </div>
      {onLock && (
        <Tooltip label={`Lock ${attribute} and find another way`}>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Lock ${attribute}`}
            onClick={() => onLock(attribute)}
          >
            <IconLock size={15} />
          </ActionIcon>
        </Tooltip>
      )}
    </Group>
  );
}

export function CounterfactualResult({ question, found, onLock }: ResultProps) {
  const { counterfactuals, proven, goal, notes } = found;
  const fewest = counterfactuals[0]?.changes.length;
  if (fewest === undefined) {
    const hint = notes.join(' ').replace(/None (found|exists): n/, 'N');
    return <Empty title={proven ? 'There is no way' : 'None found'} hint={hint} />;
  }
  return (
    <Stack gap="sm">
      <Text size="sm">
        <b>{plural(fewest, 'change')}</b> {fewest === 1 ? 'is' : 'are'} enough to get <b>{goal}</b>
        {fewest > 1 && (proven ? ', and fewer are not' : '; no shorter way was found')}.
      </Text>
      <ul className={classes.cards} aria-label="Counterfactuals">
        {counterfactuals.map(({ changes, predicted, probability }, index) => (
          <li key={index} className={`${shared.rule} ${classes.way}`}>
            {changes.map((change) => (
              <Change key={change.attribute} {...{ change, onLock }} />
            ))}
            <Group justify="space-between" gap={4} className={classes.outcome}>
              <Text size="xs" c="dimmed">
                Then <b>{outcomeText(predicted)}</b>
                {probability !== null && `, at ${formatPercent(probability)}`}
              </Text>
              <TryButton
                question={question}
                changes={changes.map(({ attribute, after }) => [attribute, after])}
              />
            </Group>
          </li>
        ))}
      </ul>
      <Notes notes={notes} />
    </Stack>
  );
}

export function CounterfactualView(props: { question: Question; predicted: string | number }) {
  const { question, predicted } = props;
  const wishes = useWishes(question.model, predicted);
  const query = useCounterfactuals(question, wishes.request);
  const onLock = (attribute: string) => wishes.setLocks([...wishes.locks, attribute]);
  return (
    <Panel title="What would change the prediction" help={HELP}>
      <Stack>
        <WishControls model={question.model} wishes={wishes} />
        <Answered query={query} height={160}>
          {(found) => <CounterfactualResult {...{ question, found, onLock }} />}
        </Answered>
      </Stack>
    </Panel>
  );
}
