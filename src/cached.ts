type Cache<Key, Value> = { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown };

/** The cache's value for a key. One that it lacks is made, and kept. */
export function cached<Key, Value>(cache: Cache<Key, Value>, key: Key, make: (key: Key) => NoInfer<Value>): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = make(key);
    cache.set(key, value);
  }
  return value;
}

/** A function that works out its result once for each object. */
export function oncePer<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => cached(made, key, make);
}
