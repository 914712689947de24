/** Number a name that is taken, so that models can be told apart in a list. */
export function freeName(wanted: string, taken: { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name));
  let name = wanted;
  for (let copy = 2; names.has(name); copy += 1) name = `${wanted} ${copy}`;
  return name;
}
