/** First in, first out. It works whatever a program has done to `Array.prototype`. */
module.exports = class Queue {
  #first;
  #last;
  length = 0;

  /** @type {(item: unknown) => void} */
  push(item) {
    const link = { item, next: undefined };
    if (this.length++ === 0) this.#first = link;
    else this.#last.next = link;
    this.#last = link;
  }

  shift() {
    if (this.length === 0) return undefined;
    const { item, next } = this.#first;
    this.#first = next;
    if (--this.length === 0) this.#last = undefined;
    return item;
  }
};
