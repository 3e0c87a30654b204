// Timers by deadline: a binary heap whose items know their place, so that one can be taken out.

/** @typedef {{ deadline: number, sequence: number, place: number }} Item */

const precedes = (left, right) =>
  (left.deadline - right.deadline || left.sequence - right.sequence) < 0;

module.exports = class Heap {
  #items = Object.setPrototypeOf([], null);
  #added = 0;

  /** @type {Item | undefined} */
  get first() {
    return this.#items.length > 0 ? this.#items[0] : undefined;
  }

  /** @type {(item: Item) => void} */
  add(item) {
    item.sequence = this.#added++;
    this.#settle(item, this.#items.length);
  }

  /** @type {(item: Item) => void} */
  remove(item) {
    const last = this.#items[this.#items.length - 1];
    this.#items.length--;
    if (last !== item) this.#settle(last, item.place);
    item.place = -1;
  }

  #put(item, place) {
    this.#items[place] = item;
    item.place = place;
  }

  /** Moves an empty place up or down to where the item belongs. */
  #settle(item, start) {
    const items = this.#items;
    let place = start;
    while (place > 0 && precedes(item, items[(place - 1) >> 1])) {
      this.#put(items[(place - 1) >> 1], place);
      place = (place - 1) >> 1;
    }
    for (let child = 2 * place + 1; child < items.length; child = 2 * place + 1) {
      if (child + 1 < items.length && precedes(items[child + 1], items[child])) child++;
      if (!precedes(items[child], item)) break;
      this.#put(items[child], place);
      place = child;
    }
    this.#put(item, place);
  }
};
