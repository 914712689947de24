import { Badge, Tooltip } from '@mantine/core';

import { formatQ } from './significance';

export function ChanceMark({ q, children }: { q: number | null; children: string }) {
  return (
    <Tooltip label={`q = ${formatQ(q)}: among this many subgroups, such a gap could be chance`}>
      <Badge component="span" color="gray" size="sm" miw="max-content">
        {children}
      </Badge>
    </Tooltip>
  );
}
