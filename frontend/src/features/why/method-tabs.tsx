import { Box, Skeleton, Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';

import { useTextParam } from '@/lib/url-state';
import { useWorkspace } from '@/lib/workspace';

import type { Question } from './sides';
import { ComparisonView } from './comparison-view';
import { CounterfactualView } from './counterfactual-view';
import { LimeView } from './lime-view';
import { LoreView } from './lore-view';

const TABS = new Map([
  ['lace', 'LACE'],
  ['lime', 'LIME'],
  ['lore', 'LORE'],
  ['counterfactuals', 'Counterfactuals'],
  ['all', 'All methods'],
]);

interface Props {
  question: Question;
  /** Undefined until the row has a prediction. */
  predicted: string | number | undefined;
  lace: ReactNode;
  /** What stands at the far end of the tabs. */
  action: ReactNode;
}

export function MethodTabs({ question, predicted, lace, action }: Props) {
  const { columns } = useWorkspace().dataset;
  const [asked, setMethod] = useTextParam('method');
  const texts = columns
    .filter(({ name, kind }) => kind === 'text' && question.model.features.includes(name))
    .map(({ name }) => name);
  // Only LIME looks inside a text.
  const method = asked !== null && TABS.has(asked) ? asked : texts.length > 0 ? 'lime' : 'lace';

  function view() {
    if (method === 'lace') return lace;
    if (method === 'lime') return <LimeView {...{ question, texts }} />;
    if (method === 'lore') return <LoreView question={question} />;
    if (method === 'all') return <ComparisonView question={question} />;
    if (predicted === undefined) return <Skeleton role="status" aria-label="Explaining" h={320} />;
    return <CounterfactualView {...{ question, predicted }} />;
  }

  return (
    <Tabs value={method} onChange={(tab) => setMethod(tab, { push: true })} mt={-8} pos="relative">
      <Tabs.List aria-label="Method" mb="sm">
        {[...TABS].map(([value, title]) => (
          <Tabs.Tab key={value} value={value} fw={500}>
            {title}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Box pos="absolute" top={0} right={0}>
        {action}
      </Box>
      <Tabs.Panel value={method}>
        <Stack>{view()}</Stack>
      </Tabs.Panel>
    </Tabs>
  );
}
