// Iterator.prototype. In JavaScript, so that the start of a loop is inlined.

/* oxlint-disable no-unused-vars */

function iterator() {
  return this;
}
