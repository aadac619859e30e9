/** Remembers a result for each pair of an old and a new thing. It holds them weakly, so that their trees can be dropped. */
export class PairMemo<Key extends object, Value> {
  private readonly results = new WeakMap<Key, WeakMap<Key, Value>>()

  get(old: Key, now: Key, compute: () => Value): Value {
    const ofOld = this.results.get(old) ?? new WeakMap<Key, Value>()
    this.results.set(old, ofOld)
    if (!ofOld.has(now)) ofOld.set(now, compute())
    return ofOld.get(now) as Value
  }
}
