import { Button, Group, Modal, Stack } from '@mantine/core';
import { IconBulb, IconHierarchy2, IconTable } from '@tabler/icons-react';
import { lazy, Suspense } from 'react';
import { Link } from 'react-router';

import { Loading } from '@/components/loading';
import { PatternChips } from '@/components/pattern-chips';
import { RowTable } from '@/components/row-table';
import { useTextParam } from '@/lib/url-state';
import { datasetPath, useWorkspace } from '@/lib/workspace';

import { useAnalysis } from './analysis';
import { useMoves } from './navigation';
import { patternKey, type Pattern } from './patterns';

// React Flow is large, and most visits never open a lattice.
const LatticeView = lazy(async () => ({ default: (await import('./lattice-view')).LatticeView }));

export function SubgroupActions({ pattern }: { pattern: Pattern }) {
  const { dataset } = useWorkspace();
  const { search, measure } = useAnalysis();
  const { go } = useMoves();
  const [open] = useTextParam('open');
  const { model_id, subset, score } = search.options;
  const encoded = JSON.stringify(pattern);
  const show = (open: string) => () => go({ open, pattern: encoded });
  const close = () => go({ open: null, node: null });
  const button = { size: 'xs', variant: 'default' };
  return (
    <Group gap="xs">
      <Button {...button} leftSection={<IconHierarchy2 size={14} />} onClick={show('lattice')}>
        Lattice
      </Button>
      <Button {...button} leftSection={<IconTable size={14} />} onClick={show('rows')}>
        Rows
      </Button>
      {model_id != null && (
        <Button
          {...button}
          component={Link}
          leftSection={<IconBulb size={14} />}
          to={datasetPath(dataset.id, 'why', {
            model: model_id,
            subset: subset === 'all' ? subset : null,
            search: search.id,
            pattern: encoded,
          })}
        >
          Explain these rows
        </Button>
      )}
      <Modal opened={open === 'rows'} onClose={close} title="Rows of the subgroup" size="90%">
        <Stack gap="sm">
          <PatternChips pattern={pattern} />
          <RowTable
            dataset={dataset}
            query={{ model_id, subset, search_id: search.id, pattern }}
            firstColumns={[...(score == null ? [] : [score]), ...Object.keys(pattern)]}
            height={480}
          />
        </Stack>
      </Modal>
      <Modal
        opened={open === 'lattice'}
        onClose={close}
        title={`Lattice: divergence in ${measure.title}${measure.isRate ? ', in percentage points' : ''}`}
        fullScreen
      >
        <Suspense fallback={<Loading />}>
          <LatticeView key={patternKey(pattern)} pattern={pattern} />
        </Suspense>
      </Modal>
    </Group>
  );
}
