import '@xyflow/react/dist/style.css';

import { Tooltip, useComputedColorScheme } from '@mantine/core';
import { Controls, ReactFlow, type Edge } from '@xyflow/react';
import { useMemo, useState } from 'react';

import type { Schema } from '@/lib/api';
import { formatItem, formatPattern } from '@/lib/format';
import { usePalette } from '@/lib/palette';

import { useAnalysis } from './analysis';
import { MOST_SPELLED, MOST_WHOLE, nodeSize, placeSubsets } from './lattice-layout';
import { LatticeNode, type SubsetNode } from './lattice-node';
import classes from './lattice.module.css';
import { subgroupFacts } from './measure';

const NODE_TYPES = { subset: LatticeNode };
/** Past this many items, all the edges together would hide the nodes. */
const MOST_WITH_EDGES = 5;

interface Props {
  lattice: Schema<'Lattice'>;
  /** The nodes by their letters. */
  subsets: Map<string, Schema<'LatticeNode'>>;
  items: number;
  focus: string;
  threshold: number;
  onFocus: (letters: string) => void;
}

export function LatticeGraph({ lattice, subsets, items, focus, threshold, onFocus }: Props) {
  const { measure } = useAnalysis();
  const palette = usePalette();
  const scheme = useComputedColorScheme();
  const [hovered, setHovered] = useState<Schema<'LatticeNode'>>();

  const graph = useMemo(() => {
    const focusId = subsets.get(focus)?.id;
    const touches = ({ source, target }: Schema<'LatticeEdge'>) =>
      source === focusId || target === focusId;
    const near = new Set(
      lattice.edges.filter(touches).flatMap(({ source, target }) => [source, target]),
    );
    const places = placeSubsets([...subsets.keys()], items, focus);
    const { width, height } = nodeSize(items);
    const nodes = [...subsets].flatMap(([letters, node]): SubsetNode[] => {
      const position = places.get(letters);
      if (!position) return [];
      const divergence = node.divergence ?? 0;
      const spelled = Object.entries(node.pattern).map((item) => formatItem(...item));
      const beyond = Math.abs(divergence) >= threshold ? Math.sign(divergence) : 0;
      const gap = measure.gap(node.divergence);
      const marks = (node.corrective ? ', corrective' : '') + (beyond ? ', reaches T' : '');
      const data: SubsetNode['data'] = {
        lines: !letters ? ['All rows'] : items <= MOST_SPELLED ? spelled : [letters],
        gap: items <= MOST_SPELLED ? gap : measure.shortGap(node.divergence),
        description: `${formatPattern(node.pattern)}: ${gap}${marks}`,
        corrective: node.corrective,
        beyond,
        state: node.id === focusId ? 'focus' : near.has(node.id) ? 'near' : 'far',
      };
      return [{ id: String(node.id), type: 'subset', position, width, height, data }];
    });
    const edges = lattice.edges
      .filter((edge) => items <= MOST_WITH_EDGES || touches(edge))
      .map((edge): Edge => ({
        id: `${edge.source}-${edge.target}`,
        source: String(edge.source),
        target: String(edge.target),
        type: 'straight',
        interactionWidth: 0,
        style: {
          stroke: touches(edge) ? palette.text : palette.neutral,
          strokeWidth: touches(edge) ? 1.4 : 0.7,
          strokeDasharray: edge.corrective ? '5 4' : undefined,
        },
      }));
    return { nodes, edges };
  }, [lattice, subsets, items, focus, threshold, measure, palette]);

  const entryOf = (id: string) => [...subsets].find(([, node]) => String(node.id) === id);
  const details = hovered && [formatPattern(hovered.pattern), ...subgroupFacts(hovered, measure)];
  return (
    <Tooltip.Floating
      disabled={!details}
      multiline
      maw={340}
      label={details?.map((line, index) => (
        <div key={index}>{index ? line : <b>{line}</b>}</div>
      ))}
    >
      <div
        className={classes.graph}
        data-narrowed={(items > MOST_WITH_EDGES && focus.length < items) || undefined}
      >
        <ReactFlow
          key={items > MOST_WHOLE ? focus : ''}
          {...graph}
          nodeTypes={NODE_TYPES}
          forceColorMode={scheme}
          fitView
          fitViewOptions={{ padding: '14px', maxZoom: 1.3 }}
          minZoom={0.3}
          maxZoom={3}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          zoomOnDoubleClick={false}
          onNodeClick={(_, { id }) => onFocus(entryOf(id)?.[0] ?? focus)}
          onNodeMouseEnter={(_, { id }) => setHovered(entryOf(id)?.[1])}
          onNodeMouseLeave={() => setHovered(undefined)}
        >
          <Controls showInteractive={false} />
        </ReactFlow>
      </div>
    </Tooltip.Floating>
  );
}
