import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';

import { usePalette } from '@/lib/palette';

import classes from './lattice.module.css';

type Look = {
  corrective: boolean;
  /** The sign of a divergence that reaches the threshold; otherwise 0. */
  beyond: number;
};

export type SubsetNode = Node<
  Look & { lines: string[]; gap: string; description: string; state: 'focus' | 'near' | 'far' }
>;

export function NodeShape({
  width,
  height,
  corrective,
  beyond,
}: Look & { width: number; height: number }) {
  const palette = usePalette();
  const hue = beyond < 0 ? palette.negative : palette.positive;
  const style = beyond
    ? { fill: `color-mix(in srgb, ${hue} 28%, ${palette.surface})`, stroke: hue, strokeWidth: 2.5 }
    : { fill: palette.surface, stroke: palette.neutral, strokeWidth: 1 };
  const [tip, middle] = [Math.min(16, height / 3.5), height / 2];
  const pointed = `0,${middle} ${tip},0 ${width - tip},0 ${width},${middle} ${width - tip},${height} ${tip},${height}`;
  return (
    <svg width={width} height={height} overflow="visible" aria-hidden>
      {corrective ? (
        <polygon points={pointed} style={style} />
      ) : (
        <rect width={width} height={height} rx={3} style={style} />
      )}
    </svg>
  );
}

export function LatticeNode({ data, width = 0, height = 0 }: NodeProps<SubsetNode>) {
  return (
    <div
      role="img"
      aria-label={data.description}
      className={classes.node}
      data-state={data.state}
      data-beyond={data.beyond !== 0 || undefined}
      data-dense={height < 40 || undefined}
    >
      <NodeShape width={width} height={height} {...data} />
      <div className={classes.text}>
        {data.lines.map((line, index) => (
          <span key={index}>{line}</span>
        ))}
        <strong>{data.gap}</strong>
      </div>
      <Handle type="target" position={Position.Top} className={classes.handle} />
      <Handle type="source" position={Position.Bottom} className={classes.handle} />
    </div>
  );
}
