import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';

import { useTextParam } from '@/lib/url-state';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import type { Pattern } from './patterns';
import { WhyHere } from './why-here';

/** A subgroup's details, or the reasons for its mistakes. Selecting another leaves the latter. */
export function SubgroupTabs({ pattern, children }: { pattern: Pattern; children: ReactNode }) {
  const [open] = useTextParam('open');
  const { search } = useAnalysis();
  const { go } = useMoves();
  // A score or a ranking has no mistakes.
  if (search.options.score != null) return children;
  const tab = open === 'why' ? open : 'details';
  const show = (next: string | null) =>
    go({ open: next === 'why' ? next : null, pattern: JSON.stringify(pattern) });
  return (
    <Tabs value={tab} onChange={show}>
      <Tabs.List>
        <Tabs.Tab value="details">Details</Tabs.Tab>
        <Tabs.Tab value="why">Why here?</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value={tab} pt="sm">
        {tab === 'why' ? <WhyHere pattern={pattern} /> : <Stack gap="sm">{children}</Stack>}
      </Tabs.Panel>
    </Tabs>
  );
}
