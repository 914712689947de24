import { ActionIcon, Anchor, Stack, Text, Tooltip } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';

import { Panel } from '@/components/panel';

import { saveFile } from '@/lib/save-file';
import { useFlagParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import { useChosenClass } from './class-select';
import { CompareControls } from './compare-controls';
import { headline } from './headline';
import { mainAttributes, rankAttributes, sharedFrame } from './plot';
import { useAnswers, type Answer } from './queries';
import { useComparisons, useUserRules } from './selection';
import { SideHeading, sideTitle } from './side-heading';
import { SideView } from './side-view';
import { planSides, type Question } from './sides';
import classes from './why.module.css';

const HELP =
  'Each bar is a prediction difference: how much lower the prediction would be, on average, if the model did not know that value. Bars to the right raise it, and bars to the left lower it. A rule’s bar leaves out all its attributes at once, which reveals values that only matter together.';

interface Props {
  question: Question;
  /** Undefined until the row has a prediction. */
  predicted: string | number | undefined;
  actual: string | number | null;
}

function save(answers: Answer[], userRules: string[][]) {
  const records = answers.map(({ side, explanation, userRules: own }) => ({
    model: side.model.name,
    row: side.position,
    values: Object.fromEntries(side.edits),
    ...explanation.data,
    user_rules: userRules.map((attributes, i) => ({ attributes, difference: own[i]?.data })),
  }));
  const text = JSON.stringify(records.length > 1 ? records : records[0], null, 2);
  const name = `explanation-row-${answers[0]?.side.position ?? 'new'}.json`;
  saveFile(new Blob([text], { type: 'application/json' }), name);
}

const asLabel = (outcome: unknown) => (typeof outcome === 'string' ? outcome : null);

export function ExplanationPanel({ question, ...outcome }: Props) {
  const { model, edits } = question;
  const { models } = useWorkspace();
  const [comparisons, setComparisons] = useComparisons();
  const [userRules] = useUserRules();
  const [everything, setEverything] = useFlagParam('every');
  const chosen = useChosenClass(model);
  const [predicted, actual] = [asLabel(outcome.predicted), asLabel(outcome.actual)];
  const sides = planSides(question, { models, comparisons, chosen, predicted });
  const answers = useAnswers(sides, userRules, outcome.predicted !== undefined);

  const explanations = answers.flatMap(({ explanation }) => explanation.data ?? []);

  const ranked = rankAttributes(explanations);
  const main = mainAttributes(explanations, [
    ...explanations.flatMap(({ rules }) => rules.flatMap(({ pattern }) => Object.keys(pattern))),
    ...userRules.flat(),
    ...(question.position === null ? [] : edits.map(([name]) => name)),
  ]);
  const own = answers.flatMap((answer) => answer.userRules.map(({ data }) => data ?? null));
  const frame = sharedFrame(explanations, everything ? ranked : main, own, answers.length > 1);
  const only = answers.length === 1 ? answers[0] : undefined;
  const complete = answers.every((a) => [a.explanation, ...a.userRules].every((q) => q.isSuccess));
  const footer = main.length < ranked.length && (
    <Anchor component="button" size="xs" onClick={() => setEverything(!everything)}>
      {everything ? 'Show the main attributes' : `Show all ${ranked.length} attributes`}
    </Anchor>
  );

  return (
    <Panel
      title={
        only ? sideTitle(only) : sides[0]?.key === 'before' ? 'Before and after' : 'Side by side'
      }
      help={HELP}
      actions={
        <>
          <CompareControls {...{ model, sides, chosen, predicted, actual }} />
          <Tooltip label="Download as JSON">
            <ActionIcon
              variant="default"
              size={30}
              aria-label="Download as JSON"
              disabled={!complete}
              onClick={() => save(answers, userRules)}
            >
              <IconDownload size={16} />
            </ActionIcon>
          </Tooltip>
        </>
      }
    >
      {only && (
        <Text size="sm" mb="sm" mih="1lh" style={{ overflowWrap: 'anywhere' }}>
          {only.explanation.data && headline(only.explanation.data)}
        </Text>
      )}
      <div className={only ? undefined : classes.sides}>
        {answers.map((answer) => (
          <Stack
            key={answer.side.key}
            gap="xs"
            role="group"
            aria-label={answer.side.tag ?? sideTitle(answer)}
          >
            {!only && (
              <SideHeading
                answer={answer}
                onRemove={() =>
                  setComparisons(
                    sides.flatMap((s) => (s === answer.side ? [] : (s.comparison ?? []))),
                  )
                }
              />
            )}
            <SideView {...{ answer, frame, footer }} narrow={!only} />
          </Stack>
        ))}
      </div>
    </Panel>
  );
}
