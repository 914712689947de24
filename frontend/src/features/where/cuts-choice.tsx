import { SegmentedControl } from '@mantine/core';

import { NO_ITEMS, useMoves } from './navigation';

/** Fixed cuts, or cuts by the divergence of `metric`. */
export function CutsChoice({ cutBy, metric }: { cutBy: string | null; metric?: string }) {
  const { change } = useMoves();
  return (
    <SegmentedControl
      size="sm"
      aria-label="Cuts"
      data={[
        { value: 'fixed', label: 'Fixed cuts' },
        { value: 'divergence', label: 'Cuts by divergence', disabled: !metric && !cutBy },
      ]}
      value={cutBy ? 'divergence' : 'fixed'}
      onChange={(kind) => change({ ...NO_ITEMS, cuts: kind === 'fixed' ? null : (metric ?? null) })}
    />
  );
}
