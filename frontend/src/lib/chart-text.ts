/** A tooltip of plain text under a bold first line. ECharts would read a string as HTML. */
export function tooltipLines(lines: string[]): HTMLElement {
  const box = document.createElement('div');
  box.style.cssText = 'max-width: 340px; white-space: normal; overflow-wrap: anywhere';
  lines.forEach((text, index) => {
    const line = box.appendChild(document.createElement('div'));
    line.textContent = text;
    if (index === 0) line.style.fontWeight = '600';
  });
  return box;
}
