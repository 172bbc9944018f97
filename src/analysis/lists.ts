/** In the order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(items: Iterable<Item>, key: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** The same keys, each with a value made from its own. */
export function mapValues<Key extends string, From, To>(from: Record<Key, From>, make: (value: From, key: Key) => To) {
  const made = {} as Record<Key, To>;
  for (const key in from) made[key] = make(from[key], key);
  return made;
}

/** Every two items, each pair in the order given. */
export const twoOf = <Item>(items: Item[]): [Item, Item][] =>
  items.flatMap((one, at) => items.slice(at + 1).map((other): [Item, Item] => [one, other]));

/** The item with the highest score, and the first of them in a tie. */
export function highest<Item>(items: Item[], score: (item: Item) => number | null | undefined): Item | undefined {
  const scored = items.filter((item) => score(item) != null);
  return scored.toSorted((a, b) => (score(b) ?? 0) - (score(a) ?? 0))[0];
}
