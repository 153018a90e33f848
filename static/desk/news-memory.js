// What this browser remembers about an editor's news. Their tabs share it.

const MAX_KEYS = 500;

export class NewsMemory {
  #name;
  /** The keys of items, in the order of their arrival; the hidden ones; and the two alerts. */
  #state = { arrived: [], hidden: [], sound: false, notification: false };

  constructor(editor) {
    this.#name = `tanzaku:news:${editor}`;
  }

  get(name) {
    try {
      Object.assign(this.#state, JSON.parse(localStorage.getItem(this.#name)));
    } catch {
      // Storage is switched off, so this page remembers for itself.
    }
    return this.#state[name];
  }

  set(name, value) {
    this.get(name);
    this.#state[name] = value;
    try {
      localStorage.setItem(this.#name, JSON.stringify(this.#state));
    } catch {
      // As above, or it is full.
    }
  }

  /** Adds the items to a list of keys, the first item last. Returns those that were not in it. */
  add(name, items) {
    const keys = this.get(name);
    const added = items.filter(({ key }) => !keys.includes(key));
    const addedKeys = added.map(({ key }) => key).reverse();
    if (added.length > 0) this.set(name, [...keys, ...addedKeys].slice(-MAX_KEYS));
    return added;
  }
}
