// Classes that share an interface, a sum that outgrows an integer, and code after a loop.
class Square {
  constructor(side) { this.side = side; }
  area() { return this.side * this.side; }
}
class Strip {
  constructor(length) { this.length = length; }
  area() { return this.length; }
}
const figures = Array.from({ length: 64 }, (_, i) => (i & 1 ? new Square(i) : new Strip(i)));
let sum = 0;
for (let i = 0; i < 5e6; i++) sum += figures[i & 63].area();
console.log(sum);
