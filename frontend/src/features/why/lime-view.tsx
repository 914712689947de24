import { Stack } from '@mantine/core';

import { DivergingBars, type Bar } from '@/components/diverging-bars';
import { Notes } from '@/components/notes';
import { Panel } from '@/components/panel';
import type { Schema } from '@/lib/api';
import { differenceFormat, explainedQuantity } from '@/lib/differences';
import { useWorkspace } from '@/lib/workspace';

import { ClassSelect, useChosenClass } from './class-select';
import type { Question } from './sides';
import { Answered } from './answered';
import { Fidelity } from './fidelity';
import { MarkedText } from './marked-text';
import { useLime } from './method-queries';

const HELP =
  'LIME varies this row thousands of times, asks the model about each variation, and fits a simple linear model to the answers. A bar is what one value, or one word, adds by being there.';

interface ResultProps {
  model: Schema<'Model'>;
  lime: Schema<'Lime'>;
  bars: Bar[];
  range?: [number, number];
  labelWidth?: number;
}

export function LimeResult({ model, lime, bars, range, labelWidth }: ResultProps) {
  const { target } = useWorkspace().dataset.setup;
  const quantity = explainedQuantity(lime, lime.for_class, target);
  const format = differenceFormat(model);
  return (
    <Stack gap="sm">
      <Fidelity
        result={lime}
        meaning={(share) => `The weights reproduce ${share} of how the model varies nearby.`}
      />
      <Notes notes={lime.notes} />
      {lime.pieces && <MarkedText pieces={lime.pieces} {...{ quantity, format }} />}
      {bars.some(({ value }) => value) && (
        <DivergingBars
          {...{ bars, format, range, labelWidth }}
          valueWidth={70}
          axisLabel={`Effect on the ${quantity}`}
          description={lime.pieces ? 'Weights of words' : 'LIME weights'}
          name="lime"
        />
      )}
    </Stack>
  );
}

function LimePanel({ question, words }: { question: Question; words: string | null }) {
  const { model } = question;
  const query = useLime(question, useChosenClass(model), words);
  return (
    <Panel
      title={words === null ? 'What each value adds' : `The words that matter in ${words}`}
      help={HELP}
      actions={<ClassSelect model={model} />}
    >
      <Answered query={query}>
        {(lime) => (
          <LimeResult
            {...{ model, lime }}
            bars={lime.weights.map(({ feature, label, weight }) => ({
              key: feature,
              label:
                words === null
                  ? `${feature} = ${label.slice(feature.length).replace(/^=/, '')}`
                  : label,
              value: weight,
            }))}
          />
        )}
      </Answered>
    </Panel>
  );
}

export function LimeView({ question, texts }: { question: Question; texts: string[] }) {
  return (
    <>
      {texts.map((name) => (
        <LimePanel key={name} question={question} words={name} />
      ))}
      {question.model.features.length > Math.min(1, texts.length) && (
        <LimePanel question={question} words={null} />
      )}
    </>
  );
}
