import type { ECharts } from 'echarts/core';

import { saveFile } from './save-file';

const PNG_SCALE = 3;

export async function saveChart(chart: ECharts, name: string, format: 'png' | 'svg') {
  const svg = chart.renderToSVGString();
  if (format === 'svg') return saveFile(new Blob([svg], { type: 'image/svg+xml' }), `${name}.svg`);
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(chart.getWidth() * PNG_SCALE, chart.getHeight() * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(await canvas.convertToBlob(), `${name}.png`);
}
